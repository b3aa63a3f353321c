/** OpenCL 1.2, through JOCL. */
package gcl.gpu.opencl;
