package gcl.netcdf4;

import static java.nio.ByteOrder.BIG_ENDIAN;

import gcl.internal.netcdf.ValueType;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.stream.Stream;

/** One of NetCDF's types, in the byte order that the file has it in. */
record StoredType(ValueType type, ByteOrder order) {
  /** Returns the type of numbers or of text that an HDF5 type is. An enum counts as its numbers. */
  static Optional<StoredType> of(DataType hdf5) {
    return switch (hdf5) {
      case FixedPoint integer when integer.getBitPrecision() == Byte.SIZE * integer.getSize() ->
          Stream.of(ValueType.BYTE, ValueType.SHORT, ValueType.INT, ValueType.INT64)
              .filter(type -> type.bytes() == integer.getSize())
              .map(type -> integer.isSigned() ? type : type.unsigned())
              .map(type -> new StoredType(type, integer.getByteOrder()))
              .findFirst();
      case FloatingPoint real
          when real.getSize() == Float.BYTES && real.getMantissaSize() == Float.PRECISION - 1 ->
          Optional.of(new StoredType(ValueType.FLOAT, real.getByteOrder()));
      case FloatingPoint real
          when real.getSize() == Double.BYTES && real.getMantissaSize() == Double.PRECISION - 1 ->
          Optional.of(new StoredType(ValueType.DOUBLE, real.getByteOrder()));
      case EnumDataType names -> of(names.getBaseType());
      case StringData _ -> Optional.of(new StoredType(ValueType.CHAR, BIG_ENDIAN));
      case VariableLength list when list.isVariableLengthString() ->
          Optional.of(new StoredType(ValueType.CHAR, BIG_ENDIAN));
      default -> Optional.empty();
    };
  }

  /** Returns a big-endian copy of all the values in one of jHDF's buffers. */
  byte[] bigEndian(ByteBuffer values) {
    byte[] bytes = new byte[values.limit()];
    values.get(0, bytes);
    type.makeBigEndian(MemorySegment.ofArray(bytes), order);
    return bytes;
  }
}
