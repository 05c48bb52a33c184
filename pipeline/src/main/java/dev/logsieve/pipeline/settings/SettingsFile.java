package dev.logsieve.pipeline.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/** Reads a HOCON file, and the files that it includes, from the local disk or a Hadoop URI. */
final class SettingsFile {

  private final Storage storage;
  private final Consumer<String> mistakes;

  SettingsFile(Storage storage, Consumer<String> mistakes) {
    this.storage = storage;
    this.mistakes = mistakes;
  }

  /** A name with no scheme is local whatever the default file system, as --files puts it there. */
  Config read(String name) {
    return read(name, Storage.of(Paths.get("")), 0);
  }

  private Config read(String name, Path folder, int depth) {
    try {
      Path file = TextFile.locate(storage, name, folder);
      if (depth > 10) {
        throw new IOException("it includes itself");
      }
      String text = TextFile.read(storage, file);
      Config config =
          ConfigFactory.parseString(
              text,
              ConfigParseOptions.defaults()
                  .setOriginDescription(name)
                  .setIncluder(new Includer(file.getParent(), depth + 1)));
      KeyClashes.in(text).forEach(mistakes);
      return config;

    } catch (IOException unreadable) {
      throw UserException.usage(
          "Cannot read the settings file " + name + ": " + unreadable.getMessage(),
          "Check the path given to --config.");
    } catch (ConfigException invalid) {
      // The parser's own message quotes the text around the fault, which may be a secret.
      String place = invalid.origin() == null ? name : name + ":" + invalid.origin().lineNumber();
      throw UserException.usage(
          "The settings file is not valid HOCON, at " + place + ".",
          "Close every brace and quote, and put double quotes around a value that has any of"
              + " : , * = @ # or //, such as \"hdfs:///logs/dt=\"${date} or \"count(*) AS n\".");
    }
  }

  /** Finds an included file beside the one that names it. */
  private final class Includer implements ConfigIncluder {
    private final Path folder;
    private final int depth;

    Includer(Path folder, int depth) {
      this.folder = folder;
      this.depth = depth;
    }

    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
      return this;
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
      return read(name, folder, depth).root();
    }
  }
}
