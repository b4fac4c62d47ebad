//! Printing what was timed.

use std::time::Duration;

pub fn print_heading(title: &str) {
    println!("\n{title:<34}{:>11}{:>11}{:>11}", "median", "p95", "most");
}

pub fn print_row(name: &str, times: impl IntoIterator<Item = Duration>) {
    let mut times: Vec<Duration> = times.into_iter().collect();
    times.sort();
    let at = |percent: usize| {
        let time = times.get((times.len() * percent / 100).min(times.len().saturating_sub(1)));
        format!("{:>8.2} ms", time.map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0))
    };
    println!("{name:<34}{}", [50, 95, 100].map(at).concat());
}

/// Each round timed the same things.
pub fn print_rounds<const N: usize>(title: &str, rounds: &[[(&str, Duration); N]]) {
    print_heading(title);
    for (column, (name, _)) in rounds.first().into_iter().flatten().enumerate() {
        print_row(name, rounds.iter().map(|round| round[column].1));
    }
}
