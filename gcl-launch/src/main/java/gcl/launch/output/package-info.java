/** What commands write besides their reports: a JSON file and a progress line. */
package gcl.launch.output;
