package dev.logsieve;

import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.reader.error.Messages;
import java.util.List;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A test class that extends this runs once for each strategy. */
@ParameterizedClass
@EnumSource(Strategy.class)
public abstract class EveryStrategy extends Sandbox {
  @Parameter protected Strategy strategy;

  @Override
  protected List<String> jobArguments() {
    return List.of("--strategy=" + Messages.label(strategy));
  }
}
