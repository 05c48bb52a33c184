package dev.logsieve.generate;

import java.util.List;
import java.util.SplittableRandom;

/** Words for made-up data. Every host is under .test, which is reserved and never resolves. */
final class Vocabulary {
  private static final String[] WORDS =
      ("river stone market winter garden signal harbor paper lantern orbit meadow copper engine"
              + " valley thread window compass island timber velvet canyon harvest mirror pepper"
              + " saddle tunnel walnut anchor breeze candle desert falcon glacier hollow jungle"
              + " kettle")
          .split(" ", -1);

  private Vocabulary() {}

  static String word(SplittableRandom random) {
    return WORDS[random.nextInt(WORDS.length)];
  }

  static void words(StringBuilder text, int count, char between, SplittableRandom random) {
    for (int index = 0; index < count; index++) {
      if (index > 0) {
        text.append(between);
      }
      text.append(word(random));
    }
  }

  static String host(int number) {
    return WORDS[number % WORDS.length]
        + (number < WORDS.length ? "" : number / WORDS.length)
        + ".test";
  }

  /** One of the choices, the earlier ones much more often. */
  static String favoured(List<String> choices, SplittableRandom random) {
    return choices.get((int) (choices.size() * Math.pow(random.nextDouble(), 4)));
  }
}
