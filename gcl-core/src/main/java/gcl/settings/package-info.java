/** What system properties and the environment say, as typed values. */
package gcl.settings;
