/**
 * {@code gcl md}: a molecular-dynamics proxy with CoMD's flags and numbers, on the library's
 * particles. Units are fs, Å and eV throughout, so a mass is in eV fs²/Å².
 */
package gcl.programs.md;
