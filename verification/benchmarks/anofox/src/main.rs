//! Times anofox-forecast on one thread: `anofox-peer MODEL HORIZON SEASON`.
//!
//! Reads one series a line. Writes the CPU seconds, then one line a series: the point
//! forecasts, the lower bounds and the upper bounds, with NaN where the crate gave none.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, BufWriter, Write};

use anofox_forecast::core::TimeSeries;
use anofox_forecast::models::arima::AutoARIMA;
use anofox_forecast::models::exponential::{AutoETS, AutoETSConfig, GlobalAutoETS, ModelPool};
use anofox_forecast::models::intermittent::{Croston, ADIDA, IMAPA};
use anofox_forecast::models::theta::AutoTheta;
use anofox_forecast::models::{AutoTBATS, Forecaster, MSTLForecaster};
use chrono::{DateTime, Duration};
use cpu_time::ProcessTime;

type Fallible<T> = Result<T, Box<dyn Error>>;

const LEVEL: f64 = 0.8;

fn forecaster(model: &str, season: usize) -> Fallible<Box<dyn Forecaster>> {
    Ok(match model {
        "AutoETS" => Box::new(AutoETS::with_period(season)),
        "AutoETS-reduced" => Box::new(AutoETS::with_config(
            AutoETSConfig::with_period(season).with_model_pool(ModelPool::Reduced),
        )),
        "AutoTheta" if season > 1 => Box::new(AutoTheta::seasonal(season)),
        "AutoTheta" => Box::new(AutoTheta::new()),
        "AutoARIMA" if season > 1 => Box::new(AutoARIMA::seasonal(season)),
        "AutoARIMA" => Box::new(AutoARIMA::new()),
        "AutoTBATS" => Box::new(AutoTBATS::new(vec![season])),
        "MSTL" => Box::new(MSTLForecaster::new(vec![season])),
        "MSTL-weekly" => Box::new(MSTLForecaster::new(vec![season, 7 * season])),
        "Croston" => Box::new(Croston::new()),
        "ADIDA" => Box::new(ADIDA::new()),
        "IMAPA" => Box::new(IMAPA::new()),
        _ => return Err(format!("unknown model {model}").into()),
    })
}

fn fit_one(model: &mut dyn Forecaster, series: &TimeSeries, horizon: usize) -> Fallible<Vec<f64>> {
    model.fit(series)?;
    let forecast = model.predict_with_intervals(horizon, LEVEL)?;
    let lower = forecast.lower_series(0).unwrap_or_default();
    let upper = forecast.upper_series(0).unwrap_or_default();
    Ok([forecast.primary(), lower, upper].concat())
}

/// The crate's batch mode, which has no intervals and asks for series of one length.
fn fit_pooled(panel: &[TimeSeries], horizon: usize, season: usize) -> Fallible<Vec<Vec<f64>>> {
    let mut by_length: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (position, series) in panel.iter().enumerate() {
        by_length.entry(series.len()).or_default().push(position);
    }
    let mut rows = vec![Vec::new(); panel.len()];
    for positions in by_length.values() {
        let values: Vec<_> = positions
            .iter()
            .map(|&i| panel[i].primary_values().to_vec())
            .collect();
        let mut model = GlobalAutoETS::new(season, ModelPool::Reduced);
        model.fit(&values)?;
        for (&position, row) in positions.iter().zip(model.predict(horizon)) {
            rows[position] = row;
        }
    }
    Ok(rows)
}

/// A series that the crate refuses gets an empty row, so that the rest are still scored.
fn forecast(
    model: &str,
    panel: &[TimeSeries],
    horizon: usize,
    season: usize,
) -> Fallible<Vec<Vec<f64>>> {
    if model == "GlobalAutoETS" {
        return fit_pooled(panel, horizon, season);
    }
    panel
        .iter()
        .map(|s| Ok(fit_one(&mut *forecaster(model, season)?, s, horizon).unwrap_or_default()))
        .collect()
}

/// The models are told the season, so any regular dates will do.
fn parse_series(line: &str) -> Fallible<TimeSeries> {
    let values: Vec<f64> = line.split(' ').map(str::parse).collect::<Result<_, _>>()?;
    let dates = (0..values.len() as i64).map(|day| DateTime::UNIX_EPOCH + Duration::days(day));
    Ok(TimeSeries::univariate(dates.collect(), values)?)
}

fn main() -> Fallible<()> {
    let args: Vec<String> = std::env::args().collect();
    let [_, model, horizon, season] = args.as_slice() else {
        return Err("usage: anofox-peer MODEL HORIZON SEASON < SERIES".into());
    };
    let (horizon, season) = (horizon.parse()?, season.parse()?);
    let panel: Vec<TimeSeries> = io::stdin()
        .lines()
        .map(|line| parse_series(&line?))
        .collect::<Fallible<_>>()?;

    forecast(model, panel.get(..1).ok_or("no series")?, horizon, season)?; // warm-up
    let start = ProcessTime::now();
    let rows = forecast(model, &panel, horizon, season)?;
    let seconds = start.elapsed().as_secs_f64();

    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{seconds}")?;
    for mut row in rows {
        row.resize(3 * horizon, f64::NAN);
        let cells: Vec<String> = row.iter().map(f64::to_string).collect();
        writeln!(out, "{}", cells.join(" "))?;
    }
    Ok(out.flush()?)
}
