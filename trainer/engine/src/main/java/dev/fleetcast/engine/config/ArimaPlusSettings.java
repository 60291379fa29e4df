package dev.fleetcast.engine.config;

import dev.fleetcast.engine.Text;
import dev.fleetcast.models.Description;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters of BigQuery ML's ARIMA_PLUS, named like its options. */
public record ArimaPlusSettings(
    @Description("The largest p + q to try, from 1 to 5. The bill grows with it.")
        int autoArimaMaxOrder,
    @Description("The smallest p + q to try.") int autoArimaMinOrder,
    @Description("[p, d, q], in place of the search.") @Nullable List<Integer> nonSeasonalOrder,
    @Description("Adds a drift to a non_seasonal_order whose d is 1.") boolean includeDrift,
    @Description("Google's holiday regions, such as US. Follows features.holidays if unset.")
        @Nullable List<String> holidayRegion,
    @Description("Replaces spikes and dips before fitting.") boolean cleanSpikesAndDips,
    @Description("Adjusts for abrupt changes of level.") boolean adjustStepChanges,
    @Description("Fits the trend to this many of the newest periods, which is faster.")
        @Nullable Integer maxTimeSeriesLength,
    @Description("The ridge penalty on the covariates' weights.") double l2Reg,
    @Description("Asks for the covariates' attributions in the published forecast.")
        boolean enableExplainability) {

  static final ArimaPlusSettings DEFAULTS =
      new ArimaPlusSettings(2, 0, null, false, null, true, true, null, 0, true);

  private static final String REGIONS =
      "GLOBAL NA JAPAC EMEA LAC AE AR AT AU BE BR CA CH CL CN CO CZ DE DK DZ EC EE EG ES FI FR GB GR HK HU ID IE IL IN"
          + " IR IT JP KR LV MA MX MY NG NL NO NZ PE PH PK PL PT RO RS RU SA SE SG SI SK TH TR TW UA US VE VN ZA";

  public ArimaPlusSettings {
    Checks.range("auto_arima_max_order", autoArimaMaxOrder, 1, 5);
    Checks.range("auto_arima_min_order", autoArimaMinOrder, 0, autoArimaMaxOrder - 1);
    Checks.require(
        nonSeasonalOrder == null || nonSeasonalOrder.toString().matches("\\[[0-5], [0-2], [0-5]]"),
        "non_seasonal_order is "
            + nonSeasonalOrder
            + ". Write it like [1, 1, 1], with p and q from 0 to 5 and d from 0 to 2.");
    Checks.require(
        !includeDrift || (nonSeasonalOrder != null && nonSeasonalOrder.get(1) == 1),
        "include_drift needs a non_seasonal_order whose d is 1. Set one, or let the search decide.");
    for (String region : holidayRegion == null ? List.<String>of() : holidayRegion) {
      Checks.require(
          isRegion(String.valueOf(region)),
          Text.format(
              "holiday_region has %s. Choose from %s.",
              Text.quote(String.valueOf(region)), REGIONS));
    }
    Checks.range("max_time_series_length", maxTimeSeriesLength, 4, DataConfig.MAX_POINTS);
    Checks.require(
        l2Reg >= 0 && Double.isFinite(l2Reg), "l2_reg is " + l2Reg + ". Set it to 0 or more.");
  }

  /** Whether BigQuery ML has holidays for this code. */
  public static boolean isRegion(String code) {
    return List.of(REGIONS.split(" ", -1)).contains(code);
  }
}
