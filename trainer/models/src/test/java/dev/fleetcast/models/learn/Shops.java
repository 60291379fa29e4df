package dev.fleetcast.models.learn;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Daily sales of any size, which a promotion lifts: by half in region 0, and twice over in 1. */
final class Shops {
  static final int HORIZON = 14;
  static final int PROMOTED_STEP = 4;

  private Shops() {}

  static double usual(int shop, int t) {
    return 20.0 * (1 + shop % 7 * 30) * (1 + Histories.month(t % 7) / 40);
  }

  static double lift(int shop) {
    return shop % 2 == 0 ? 1.5 : 2;
  }

  /** Its one planned promotion is on {@link #PROMOTED_STEP}, counted from 0. */
  static Series shop(int shop, int length) {
    Random random = new Random(1000L * shop + length);
    double[] promo =
        Histories.of(
            length + HORIZON,
            t ->
                (t < length ? t > 2 && random.nextInt(6) == 0 : t == length + PROMOTED_STEP)
                    ? 1
                    : 0);
    double[] sales =
        Histories.of(
            length,
            t ->
                usual(shop, t)
                    * (promo[t] > 0 ? lift(shop) : 1)
                    * (1 + 0.1 * random.nextGaussian()));
    List<Driver> drivers =
        List.of(
            Driver.future("promo\n50% off", promo),
            new Driver("region", "region", Driver.Role.STATIC, 40, 0, new double[] {shop % 2 * 35}),
            new Driver(
                "day", "day", Driver.Role.CLOCK, 7, 0, Histories.of(length + HORIZON, t -> t % 7)));
    return Series.of(sales, 7).with(new Context(List.of(7.0, 365.25), drivers, HORIZON, shop));
  }

  static List<Series> fleet(int shops, int length) {
    return IntStream.range(0, shops).mapToObj(shop -> shop(shop, length)).toList();
  }
}
