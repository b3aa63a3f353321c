/** The little that the routes need of OpenCL or CUDA, and the kernel that both run. */
package gcl.gpu.driver;
