"""Writes NetCDF-4 files of every form into a folder, with netCDF4-python, xarray and h5py."""
import os
import sys

import h5py
import netCDF4
import numpy as np
import xarray

os.chdir(sys.argv[1])
random = np.random.default_rng(20)
CUBE = ("z", "y", "x")


def create(name, format="NETCDF4", **lengths):
    file = netCDF4.Dataset(name, "w", format=format)
    for dimension, length in dict(z=3, y=5, x=7, **lengths).items():
        file.createDimension(dimension, length)
    return file


def add(group, name, type, dimensions, shape=None, **options):
    variable = group.createVariable(name, type, dimensions, **options)
    variable[...] = random.integers(0, 100, shape or variable.shape)
    return variable


with create("types.nc") as file:
    for type in "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split():
        for order, endian in (("<", "little"), (">", "big")):
            add(file, f"{type}_{endian}", order + type, CUBE, endian=endian)
            add(file, f"{type}_{endian}_deflated", order + type, CUBE, endian=endian, zlib=True,
                fletcher32=True, chunksizes=(2, 3, 3), fill_value=7)
    add(file, "scalar", "f8", ())
    kinds = file.createEnumType("u1", "kinds", {"land": 0, "sea": 1, "ice": 2})
    file.createVariable("kind", kinds, ("y", "x"), fill_value=2)[:] = random.integers(0, 3, (5, 7))
    file.createVariable("station", str, ("z",))[:] = np.array(["a", "b", "c"], object)
    file.createVariable("pair", file.createCompoundType(np.dtype("f4,i4"), "pairs"), ("x",))

with create("chunks.nc", time=None, c=4) as file:
    for n in range(24):
        dimensions = tuple(random.permutation(["time", "c", *CUBE])[: random.integers(1, 6)])
        shape = [len(file.dimensions[each]) or 2 for each in dimensions]
        add(file, f"v{n}", random.choice(["i2", "f4", "f8"]), dimensions, shape,
            chunksizes=[random.integers(1, length + 1) for length in shape],
            zlib=n % 2, shuffle=n % 4 == 1, fletcher32=n % 3 == 0)
    for n, chunks in enumerate([(2, 3, 4), (5, 7, 1), (1, 2, 3)]):
        cells = np.arange(5 * 7 * 4).reshape(5, 7, 4)
        file.createVariable(f"last{n}", "i4", ("y", "x", "c"), chunksizes=chunks, zlib=True)[:] = cells
        first = file.createVariable(f"first{n}", "i4", ("c", "y", "x"), chunksizes=np.roll(chunks, 1))
        first[:] = cells.transpose(2, 0, 1)

with create("large.nc", row=300, column=1100) as file:
    add(file, "oneChunk", "f8", ("row", "column"), zlib=True, chunksizes=(300, 1100))
    add(file, "manyChunks", "i2", ("row", "column"), chunksizes=(7, 9))

with create("unwritten.nc", time=None, member=None, empty=None) as file:
    file.createVariable("never", "f4", CUBE)
    file.createVariable("neverChunked", "i4", CUBE, zlib=True, fill_value=-1)
    file.createVariable("partly", "f8", CUBE, chunksizes=(1, 2, 4))[1, 1:3, :3] = 5
    add(file, "long", "f4", ("time", "x"), (5, 7))
    add(file, "short", "f4", ("time", "x"), (3, 7), chunksizes=(2, 3))
    add(file, "shortWithNoFill", "f4", ("time", "x"), (3, 7), chunksizes=(4, 3), fill_value=False)
    add(file, "twoUnlimited", "i2", ("member", "time"), (4, 5))
    file.createVariable("none", "f4", ("empty",))

with create("groups.nc", letters=4) as file:
    file.title = "Température à 2 m"
    file.setncattr_string("keywords", ["océan", "ice"])
    file.levels = np.array([1, 2, 3], "i2")
    file.nothing = ""
    for n in range(30):  # more than HDF5 keeps in a header
        file.setncattr(f"number{n}", n + 0.5)
    add(file, "x", "f8", ("x",))
    add(file, "y", "f4", ("z",))  # not the coordinate of y
    add(file, "z", "i4", ("z", "letters"))  # a coordinate with two dimensions
    ocean = file.createGroup("ocean")
    ocean.model = "none"
    ocean.createDimension("x", 4)
    for name, length, units in (("a", 7, "degrees_east"), ("b", 7, "degrees_north")):
        ocean.createDimension(name, length)
        add(ocean, name, "f8", (name,)).setncattr_string("units", units)
    add(ocean, "depth", "f4", ("y", "x"))
    surface = ocean.createGroup("surface")
    surface.createDimension("x", 7)  # not the x of the file, which has coordinates
    add(surface, "own", "f4", ("x",))
    surface.createVariable("turned", "i4", ("a", "b"))[:] = np.arange(49).reshape(7, 7)

with create("texts.nc", time=None, many=10**9) as file:
    file.createVariable("station", str, ("z",))[:] = np.array(["Zürich", "", "Oslo"], object)
    file.createVariable("version", str)[0] = "0001"
    file.createVariable("table", str, ("z", "x"))[:] = np.arange(21).reshape(3, 7).astype(str).astype(object)
    add(file, "time", "i4", ("time",), (3,))
    file.createVariable("growing", str, ("time",))[1] = "b"
    file.createVariable("never", str, ("z",))
    file.createVariable("absurd", str, ("many",), chunksizes=(10,))
with h5py.File("texts.nc", "a") as file:
    file["fixed"] = np.array([b"a", b"bcd"])
    long = file.create_dataset("repeated", (100,), h5py.string_dtype(), chunks=(100,))
    long[0] = "x" * 10**6
    long.id.write_direct_chunk((0,), long.id.read_direct_chunk((0,))[1][:16] * 100)

with create("classic-model.nc", "NETCDF4_CLASSIC", time=None) as file:
    add(file, "t", "f4", ("time", "y", "x"), (2, 5, 7), zlib=True)

gaps = random.normal(280, 10, (2, 5, 7))
gaps[0, 1, 2] = np.nan
xarray.Dataset(
    {name: (("time", "lat", "lon"), gaps) for name in ("plain", "packed")}
    | {"wet": (("lat", "lon"), gaps[1] > 280)},
    {"time": np.array(["2000-01-01", "2000-01-02"], "datetime64[ns]"), "lon": np.arange(7.0)},
).to_netcdf(
    "xarray.nc",
    unlimited_dims=["time"],
    encoding={"packed": dict(dtype="i2", scale_factor=0.01, add_offset=280.0, _FillValue=-1, zlib=True)},
)

for version in ("earliest", "latest"):
    with h5py.File(f"plain-hdf5-{version}.nc", "w", libver=version) as file:
        values = random.normal(size=(5, 7))
        file["contiguous"] = values
        file.create_dataset("oneChunk", data=values, chunks=(5, 7), compression="gzip")
        file.create_dataset("fixed", data=values, chunks=(2, 3), compression="gzip", shuffle=True)
        file.create_dataset("partly", (5, 7), "f4", chunks=(2, 3), fillvalue=9)[3, 4] = 1
        file.create_dataset("growing", data=values, chunks=(2, 3), maxshape=(None, 7))
        skipped = file.create_dataset("filterSkipped", data=values, chunks=(1, 7), compression="gzip")
        skipped.id.write_direct_chunk((2, 0), np.arange(7.0).tobytes(), filter_mask=1)
        compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        compact.set_layout(h5py.h5d.COMPACT)
        space = h5py.h5s.create_simple((5, 7))
        h5py.h5d.create(file.id, b"compact", h5py.h5t.IEEE_F64LE, space, compact)
        file["compact"][...] = values
