//! The reply of `query kind=habits`.

use crate::features::query::HabitTrend;
use crate::i18n::Localizer;
use crate::mcp::reply::Reply;
use crate::msg;

pub fn reply(localizer: Localizer<'_>, trend: &HabitTrend) -> Reply {
    let reply = Reply::new(trend).lines(trend.summary().iter().map(|line| localizer.say(line)));
    if trend.groups.is_empty() {
        return reply;
    }
    reply
        .bullets(trend.habits.iter().map(|series| series.line(localizer)))
        .line(format!("\n{}\n", table(localizer, trend)))
        .line(localizer.say(&msg!("habit-trend-units")))
}

/// A row for each group of chapters, and a column for each habit.
fn table(localizer: Localizer<'_>, trend: &HabitTrend) -> String {
    let titles = [msg!("habit-trend-chapters"), msg!("habit-trend-flagged")];
    let mut head = Vec::from_iter(titles.iter().map(|title| localizer.say(title)));
    head.extend(trend.habits.iter().map(|series| localizer.spell(series.label())));
    let rule = vec!["---".to_owned(); head.len()];
    let rows = trend.groups.iter().enumerate().map(|(index, group)| {
        let figures = trend.habits.iter().map(|series| {
            series.figures[index].map_or_else(|| "-".to_owned(), |figure| figure.to_string())
        });
        let start = [group.label(), format!("{}/{}", group.flagged, group.read)];
        start.into_iter().chain(figures).collect()
    });
    let lines = [head, rule].into_iter().chain(rows).map(|cells| format!("|{}|", cells.join("|")));
    Vec::from_iter(lines).join("\n")
}
