package dev.logsieve.query;

import dev.logsieve.pipeline.job.Parameters;
import dev.logsieve.reader.error.UserException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.function.Function;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.TypeUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A function from the records to the result, in any of Spark's APIs. */
record UserClass(Constructor<?> constructor) implements UserCode {
  private static final String WANTED = "java.util.function.Function<Dataset<Row>, Dataset<Row>>";

  /** Says with an IllegalArgumentException why a class will not do. It runs none of its code. */
  static UserClass load(String name) {
    try {
      Class<?> type = ClassUtils.getClass(name.strip(), false);
      if (!Function.class.isAssignableFrom(type)
          || !TypeUtils.getTypeArguments(type, Function.class).values().stream()
              .map(argument -> TypeUtils.getRawType(argument, type))
              .allMatch(raw -> raw == null || ClassUtils.isAssignable(Dataset.class, raw))) {
        throw new IllegalArgumentException(name + " is not a " + WANTED);
      }
      if (Modifier.isAbstract(type.getModifiers()) || !Modifier.isPublic(type.getModifiers())) {
        throw new NoSuchMethodException();
      }
      return new UserClass(type.getConstructor());
    } catch (ClassNotFoundException missing) {
      throw new IllegalArgumentException(
          "there is no class "
              + name
              + "; give its full name, and its jar to spark-submit's --jars or in"
              + " LOGSIEVE_CLASSPATH",
          missing);
    } catch (NoSuchMethodException closed) {
      throw new IllegalArgumentException(
          name + " must be a public class, with a public constructor that takes nothing", closed);
    } catch (LinkageError unusable) {
      throw new IllegalArgumentException("cannot load " + name + ": " + unusable, unusable);
    }
  }

  String name() {
    return constructor.getName();
  }

  @Override
  @SuppressWarnings("unchecked") // Its type was checked when it was loaded.
  public Dataset<Row> apply(Dataset<Row> logs, Parameters parameters) {
    Object result;
    try {
      result = ((Function<Object, Object>) constructor.newInstance()).apply(logs);
    } catch (ReflectiveOperationException unmade) {
      throw new IllegalStateException(unmade);
    }
    if (result instanceof Dataset<?> rows) {
      return rows.toDF();
    }
    throw UserException.usage(name() + " returned no Dataset.", "Make it a " + WANTED + ".");
  }
}
