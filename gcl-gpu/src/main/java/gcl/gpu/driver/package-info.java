/** The little that the executors need of OpenCL or CUDA, and the kernel that both run. */
package gcl.gpu.driver;
