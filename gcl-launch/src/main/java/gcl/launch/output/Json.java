package gcl.launch.output;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** A JSON object. Members keep the order in which they were put. */
public final class Json {
  private final JsonObject members;

  /** Creates an empty object. */
  public Json() {
    this(new JsonObject());
  }

  private Json(JsonObject members) {
    this.members = members;
  }

  /** Returns the object in a file, or nothing if that is missing or holds no whole object. */
  public static Optional<Json> read(Path file) {
    try {
      return JsonParser.parseString(Files.readString(file)) instanceof JsonObject object
          ? Optional.of(new Json(object))
          : Optional.empty();
    } catch (IOException | JsonParseException _) {
      return Optional.empty();
    }
  }

  /** Returns the number that some names lead to, through one object after another. */
  public OptionalDouble number(String... names) {
    return find(names).filter(JsonPrimitive::isNumber).stream()
        .mapToDouble(JsonPrimitive::getAsDouble)
        .findFirst();
  }

  /** Returns the string that some names lead to, through one object after another. */
  public Optional<String> text(String... names) {
    return find(names).filter(JsonPrimitive::isString).map(JsonPrimitive::getAsString);
  }

  private Optional<JsonPrimitive> find(String... names) {
    JsonElement found = members;
    for (String name : names) {
      found = found instanceof JsonObject object ? object.get(name) : JsonNull.INSTANCE;
    }
    return found instanceof JsonPrimitive value ? Optional.of(value) : Optional.empty();
  }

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
