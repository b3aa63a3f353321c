/**
 * What flags, system properties, the environment and the profile say, as typed values.
 *
 * <p>A profile is found by {@code ProfileFolder}, cut into assignments by {@code ProfileReader},
 * expanded by {@code Variables} and sorted into keys by {@code Interpreter}.
 */
package gcl.internal.settings;
