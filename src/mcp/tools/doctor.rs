use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::library::Result;
use crate::mcp::call::Call;
use crate::mcp::reply::{Reply, Row};
use crate::msg;

#[derive(Deserialize, JsonSchema)]
pub struct Doctor {
    #[serde(default)]
    action: Action,
    confirm: Option<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Check,
    Rebuild,
    Reconcile,
}

impl Tool for Doctor {
    const NAME: &str = "doctor";
    const DESCRIPTION: &str = "Verify the book's history, cache and files; rebuild the cache; or \
        reconcile files that were edited by hand.";

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let id = call.library.resolve(call.caller, call.common.book_id.as_deref())?;
        let diagnosis = match (self.action, self.confirm) {
            (Action::Check, _) => call.library.diagnose(call.caller, &id, &mut call.report)?,
            (_, Some(false)) => {
                call.report.notices.push(msg!("only-checked"));
                call.library.diagnose(call.caller, &id, &mut call.report)?
            }
            (Action::Reconcile, _) => call.book(|book| book.reconcile())?,
            (Action::Rebuild, confirm) => {
                call.library.rebuild(call.caller, &id, confirm.is_some(), &mut call.report)?
            }
        };
        // Damage is among the problems, and need not be a notice as well.
        call.report
            .notices
            .retain(|notice| diagnosis.problems.iter().all(|problem| problem.message != *notice));
        let (voice, book) = (call.voice(), call.book_name());
        let headline = match diagnosis.is_ok() {
            true => msg!("doctor-ok", book = book, records = diagnosis.records),
            false => msg!("doctor-not-ok", book = book, records = diagnosis.records),
        };
        let rows = diagnosis.problems.iter().map(|problem| {
            let (message, hint) = (voice.say(&problem.message), voice.hint(&problem.message));
            let line = format!("**{}** {}", voice.spell(problem.severity), voice.explain(&problem.message));
            Row::new(line, &json!({ "code": problem.message.key, "severity": problem.severity, "message": message, "hint": hint }))
        });
        let fields = json!({ "ok": diagnosis.is_ok(), "records": diagnosis.records });
        Ok(Reply::new(fields)
            .line(voice.say(&headline))
            .rows("problems", rows)
            .with_bad_news(!diagnosis.is_ok()))
    }
}
