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
        let id = &call.book_id()?;
        let (engine, caller, context) = (call.engine, call.caller, &mut call.context);
        let is_confirmed = self.confirm == Some(true);
        let repair = match self.action {
            Action::Repair => doctor::repair(engine, caller, id, is_confirmed, context)?,
            _ => None,
        };
        let diagnosis = match (self.action, &repair) {
            (_, Some(repair)) if !is_confirmed => return Ok(preview(call, repair)),
            // The author's files supply the texts that the lost records held.
            (_, Some(_)) => doctor::reconcile(engine, caller, id, context),
            (Action::Check | Action::Repair, _) => doctor::diagnose(engine, caller, id, context),
            _ if self.confirm == Some(false) => {
                context.notices.push(msg!("only-checked"));
                doctor::diagnose(engine, caller, id, context)
            }
            (Action::Reconcile, _) => doctor::reconcile(engine, caller, id, context),
            (Action::Rebuild, _) => doctor::rebuild(engine, caller, id, is_confirmed, context),
        }?;
        Ok(report(call, &diagnosis, repair.as_ref()))
    }
}

fn preview(call: &Call<'_>, repair: &Repair) -> Reply {
    let lines = repair.account().into_iter().chain([msg!("repair-previewed")]);
    Reply::new(json!({ "ok": false, "problems": [], "repair": repair }))
        .lines(lines.map(|line| call.explain(line)))
}

fn report(call: &mut Call<'_>, diagnosis: &Diagnosis, repair: Option<&Repair>) -> Reply {
    let Diagnosis { problems, records, .. } = diagnosis;
    // Damage is listed among the problems, so it need not be a notice as well.
    call.context.notices.retain(|notice| problems.iter().all(|problem| problem.message != *notice));
    let localizer = call.localizer();
    let headline = match diagnosis.is_ok() {
        true => msg!("doctor-ok", book = call.book_name(), records = *records),
        false => msg!("doctor-not-ok", book = call.book_name(), records = *records),
    };
    let rows = problems.iter().map(|problem| {
        let (severity, message) = (problem.severity, &problem.message);
        let json = json!({
            "code": message.key,
            "severity": severity,
            "message": localizer.say(message),
            "hint": localizer.hint(message),
        });
        Row::new(format!("**{}** {}", localizer.spell(severity), localizer.explain(message)), &json)
    });
    let mut fields = json!({ "ok": diagnosis.is_ok(), "records": records });
    if let Some(repair) = repair {
        fields["repair"] = json!(repair);
    }
    let lines = repair.into_iter().flat_map(Repair::account).chain([headline]);
    Reply::new(fields)
        .lines(lines.map(|line| call.explain(line)))
        .rows("problems", rows)
        .with_problems(!diagnosis.is_ok())
}
