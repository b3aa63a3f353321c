/** CUDA's driver interface, through JCuda. */
package gcl.gpu.cuda;
