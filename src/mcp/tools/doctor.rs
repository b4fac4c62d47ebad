use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::features::doctor::{self, Diagnosis, Repair};
use crate::features::query::Row;
use crate::library::Result;
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::BookId;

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
    Repair,
}

impl Tool for Doctor {
    const NAME: &str = "doctor";
    const DESCRIPTION: &str = "Verify the book's history, cache and files; rebuild the cache; \
        reconcile files that were edited by hand; or repair a damaged history.";

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let id = call.library.engine.resolve(call.caller, call.common.book_id.as_deref())?;
        let (library, caller) = (call.library, call.caller);
        let diagnosis = match (self.action, self.confirm) {
            (Action::Check, _) => {
                doctor::diagnose(&library.engine, caller, &id, &mut call.context)?
            }
            (Action::Repair, confirm) => return repair(call, &id, confirm == Some(true)),
            (_, Some(false)) => {
                call.context.notices.push(msg!("only-checked"));
                doctor::diagnose(&library.engine, caller, &id, &mut call.context)?
            }
            (Action::Reconcile, _) => {
                doctor::reconcile(&library.engine, caller, &id, &mut call.context)?
            }
            (Action::Rebuild, confirm) => {
                doctor::rebuild(&library.engine, caller, &id, confirm.is_some(), &mut call.context)?
            }
        };
        Ok(diagnosed(call, &diagnosis, None))
    }
}

fn repair(call: &mut Call<'_>, id: &BookId, confirmed: bool) -> Result<Reply> {
    let Some(repair) =
        doctor::repair(&call.library.engine, call.caller, id, confirmed, &mut call.context)?
    else {
        let diagnosis = doctor::diagnose(&call.library.engine, call.caller, id, &mut call.context)?;
        return Ok(diagnosed(call, &diagnosis, None));
    };
    if !confirmed {
        let lines = repair.account().into_iter().chain([msg!("repair-previewed")]);
        let reply = Reply::new(json!({ "ok": false, "problems": [], "repair": repair }));
        return Ok(lines.fold(reply, |reply, line| reply.line(call.localizer().explain(&line))));
    }
    // What the lost records held of the texts comes back from the author's files.
    let diagnosis = doctor::reconcile(&call.library.engine, call.caller, id, &mut call.context)?;
    Ok(diagnosed(call, &diagnosis, Some(&repair)))
}

fn diagnosed(call: &mut Call<'_>, diagnosis: &Diagnosis, repair: Option<&Repair>) -> Reply {
    // Damage is among the problems, and need not be a notice as well.
    call.context
        .notices
        .retain(|notice| diagnosis.problems.iter().all(|problem| problem.message != *notice));
    let (localizer, book) = (call.localizer(), call.book_name());
    let headline = match diagnosis.is_ok() {
        true => msg!("doctor-ok", book = book, records = diagnosis.records),
        false => msg!("doctor-not-ok", book = book, records = diagnosis.records),
    };
    let rows = diagnosis.problems.iter().map(|problem| {
            let (message, hint) = (localizer.say(&problem.message), localizer.hint(&problem.message));
            let line = format!("**{}** {}", localizer.spell(problem.severity), localizer.explain(&problem.message));
            Row::new(line, &json!({ "code": problem.message.key, "severity": problem.severity, "message": message, "hint": hint }))
        });
    let mut fields = json!({ "ok": diagnosis.is_ok(), "records": diagnosis.records });
    if let Some(repair) = repair {
        fields["repair"] = json!(repair);
    }
    let lines = repair.map(Repair::account).unwrap_or_default().into_iter().chain([headline]);
    lines
        .fold(Reply::new(fields), |reply, line| reply.line(localizer.explain(&line)))
        .rows("problems", rows)
        .with_bad_news(!diagnosis.is_ok())
}
