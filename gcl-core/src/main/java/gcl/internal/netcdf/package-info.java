/**
 * NetCDF's classic formats, CDF-1, 2 and 5: a header, then arrays of big-endian values. It also has
 * what a reader of any format returns, and the units of time. This package knows nothing of grids
 * or ranks.
 */
package gcl.internal.netcdf;
