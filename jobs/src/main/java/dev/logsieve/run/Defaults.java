package dev.logsieve.run;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.settings.SettingsLoader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads settings over logsieve's reference.conf. */
public final class Defaults {
  private static final Config REFERENCE =
      ConfigFactory.parseResources(Defaults.class, "/dev/logsieve/reference.conf");

  private Defaults() {}

  public static Settings load(
      @Nullable String file, List<String> assignments, Map<String, List<String>> flags) {
    return SettingsLoader.load(REFERENCE, file, assignments, flags);
  }
}
