package dev.logsieve.table;

import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;

/** The table that a command is given. */
final class TableOperand {
  private TableOperand() {}

  static TableName parse(String typed, Settings settings) {
    try {
      return TableName.parse(typed, settings.spark());
    } catch (IllegalArgumentException wrong) {
      throw UserException.usage(
          "The table is wrong: " + wrong.getMessage() + ".",
          "Give its name, and the --config that its loads have.");
    }
  }
}
