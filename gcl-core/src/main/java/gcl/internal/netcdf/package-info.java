/**
 * NetCDF's classic formats, CDF-1, 2 and 5: a header, then arrays of big-endian values. This
 * package knows nothing of grids or ranks.
 */
package gcl.internal.netcdf;
