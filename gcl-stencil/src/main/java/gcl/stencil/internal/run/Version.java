package gcl.stencil.internal.run;

import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.stencil.internal.analysis.CellOrder;
import gcl.stencil.internal.analysis.Footprint;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.cpu.CpuKernel;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.device.DeviceLimits;
import gcl.stencil.internal.device.GpuKernel;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Uniforms;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A body that is lifted, checked and compiled for the present values of what shapes its code. */
final class Version {
  final Source source;
  final Uniforms uniforms;
  final IterationDomain domain;
  final Footprint footprint;
  final LoopOrder order;

  /** On the host, one for each of the {@link #regions}. */
  final List<CpuKernel> kernels;

  /** On a device, one for all of them. */
  final Optional<GpuKernel> onDevice;

  /** Those that do anything, in the order of a sweep. */
  private final List<Region> regions;

  /** The cells that the regions cover. */
  final Box extent;

  /** The operations at a cell of the largest region. */
  final int operations;

  Version(
      Source source, Uniforms uniforms, List<Region> regions, IterationDomain domain, Box extent) {
    this.source = source;
    this.uniforms = uniforms;
    this.domain = domain;
    this.extent = extent;
    regions.forEach(domain::requireClearPoints);
    CellOrder.requireIndependent(regions, domain, source.sweep());
    footprint = new Footprint(regions, domain);
    order = LoopOrder.of(domain, source.sweep());
    Comparator<Region> bySweep =
        Comparator.comparingInt(
            region ->
                source
                    .sweep()
                    .map(sweep -> region.box().begin(sweep.axis()) * (sweep.ascends() ? 1 : -1))
                    .orElse(0));
    this.regions =
        regions.stream().filter(region -> !region.nodes().isEmpty()).sorted(bySweep).toList();
    onDevice =
        DeviceLimits.isOnDevice(this.regions, domain)
            ? Optional.of(
                new GpuKernel(this.regions, domain.grid(), uniforms, order, source.position()))
            : Optional.empty();
    kernels =
        onDevice.isPresent()
            ? List.of()
            : regions()
                .map(
                    region ->
                        new CpuKernel(region, domain.owned(), uniforms, order, source.thresholds()))
                .toList();
    operations = regions.stream().mapToInt(Region::operations).max().orElse(0);
  }

  /** Refuses a version that shares a field with an earlier one, but covers other cells of it. */
  void requireSameCells(Version earlier) {
    if (!Collections.disjoint(domainFields(), earlier.domainFields())
        && !domain.box().equals(earlier.domain.box())) {
      throw new Refusal(
          source.position(),
          "covered %s and would now cover %s, as a test in it adds or drops a field with other points; give that field a stencil of its own"
              .formatted(earlier.domain.box(), domain.box()));
    }
  }

  /** Returns the fields whose points decide which cells it covers. */
  private List<GridField> domainFields() {
    return source.result() == void.class ? List.copyOf(footprint.written()) : footprint.fields();
  }

  /** Returns the regions that do anything. */
  Stream<Region> regions() {
    return regions.stream();
  }

  /** Returns what the body would have thrown at the cells that a device has been given. */
  Optional<RuntimeException> takeFault() {
    return onDevice.flatMap(GpuKernel::takeFault);
  }

  void requireNoFault() {
    takeFault()
        .ifPresent(
            fault -> {
              throw fault;
            });
  }

  /**
   * Returns the bytes that a cell reads from memory and writes to it, if neighbours are in cache.
   */
  long bytesPerCell() {
    return Stream.concat(footprint.reach().keySet().stream(), footprint.written().stream())
        .filter(field -> field.layout().axes().containsAll(domain.axes()))
        .mapToLong(field -> GridAccess.storage(field).signature().cellBytes())
        .sum();
  }
}
