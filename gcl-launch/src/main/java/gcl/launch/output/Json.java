package gcl.launch.output;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Map;

/** A JSON object under construction. Members keep the order in which they were put. */
public final class Json {
  private final JsonObject members = new JsonObject();

  /** Creates an empty object. */
  public Json() {}

  /**
   * Adds a member and returns this object.
   *
   * @param value a number, boolean, string or {@code Json}, or a list or map of such values
   */
  public Json put(String name, Object value) {
    members.add(name, element(value));
    return this;
  }

  private static JsonElement element(Object value) {
    return switch (value) {
      case Json json -> json.members;
      case Boolean truth -> new JsonPrimitive(truth);
      case String text -> new JsonPrimitive(text);
      case Number number -> // JSON has no NaN and no infinity
          Double.isFinite(number.doubleValue()) ? new JsonPrimitive(number) : JsonNull.INSTANCE;
      case Iterable<?> items -> {
        var array = new JsonArray();
        items.forEach(item -> array.add(element(item)));
        yield array;
      }
      case Map<?, ?> map -> {
        var object = new JsonObject();
        map.forEach((name, item) -> object.add(String.valueOf(name), element(item)));
        yield object;
      }
      default -> throw new ClassCastException("JSON cannot hold a " + value.getClass().getName());
    };
  }

  /** Returns the object as JSON text. */
  @Override
  public String toString() {
    var builder = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().serializeNulls();
    return builder.create().toJson(members);
  }
}
