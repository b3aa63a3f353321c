/** The library's own way into grids and fields, for the packages that are built on them. */
package gcl.inside;
