use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::VariantArray;

use super::Tool;
use crate::features::brief::slices;
use crate::features::workflow::instruction_slices;
use crate::guide::{Guide, Owner, Page, PageKind, Slice, Stage, named_by_code, references};
use crate::library::{Code, Result};
use crate::mcp::call::{Call, needed};
use crate::mcp::calls_in;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::text::{Language, shorten};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Craft {
    /// sections, get (id), brief (stage), map, check
    #[serde(skip_serializing)]
    action: Option<Action>,
    /// A section, slice or genre
    #[schemars(extend("x-join" = ","))]
    id: Option<String>,
    /// negotiate, stage1-stage7, report, record or protocol
    #[schemars(extend("x-joined" = true))]
    stage: Option<Stage>,
    #[schemars(extend("x-unlisted" = true))]
    language: Option<Language>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Sections,
    Get,
    Brief,
    Map,
    Check,
}

impl Tool for Craft {
    const NAME: &str = "craft";
    const DESCRIPTION: &str =
        "The writing guide, to follow. [[id]] in any reply names a part of it.";
    const READ_ONLY: bool = true;
    const COMMON: &[&str] = &["cursor"];

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        let guide = call.guide(self.language.take())?;
        let implied = match (&self.id, self.stage) {
            (Some(_), _) => Action::Get,
            (_, Some(_)) => Action::Brief,
            _ => Action::Sections,
        };
        let reply = match self.action.unwrap_or(implied) {
            Action::Sections => sections(&guide),
            Action::Get => get(&guide, &needed(&mut self.id, "id")?)?,
            Action::Brief => brief(call, &guide, needed(&mut self.stage, "stage")?),
            Action::Map => map(&guide),
            Action::Check => check(call, &guide),
        };
        call.ignore(&self);
        Ok(reply)
    }
}

fn sections(guide: &Guide) -> Reply {
    let pages = || guide.pages().iter().filter(|page| page.kind != PageKind::Instructions);
    let line = |page: &Page| {
        let number = page.number.map(|number| format!("{number}. ")).unwrap_or_default();
        let slices = guide.slices_of(page).map(|slice| {
            let mark = if slice.owner == Owner::BuiltIn { "" } else { "*" };
            format!("{}{mark}", slice.id.trim_start_matches(page.id))
        });
        format!(
            "- {number}{} [[{}]]: {}\n",
            page.title,
            page.id,
            slices.collect::<Vec<_>>().join(" ")
        )
    };
    let listed = pages().map(|page| {
        let slices: Vec<_> = guide.slices_of(page).collect();
        json!({ "id": page.id, "kind": page.kind, "number": page.number, "title": page.title, "slices": slices })
    });
    Reply::new(json!({ "sections": listed.collect::<Vec<_>>(), "genre": guide.genre }))
        .text(pages().map(line).collect())
}

fn get(guide: &Guide, ids: &str) -> Result<Reply> {
    let mut found: Vec<&Slice> = Vec::new();
    for id in ids.split([',', '，', '、']).map(str::trim).filter(|id| !id.is_empty()) {
        let unknown = || Code::NotFound.with_message(msg!("slice-not-found", id = shorten(id, 80)));
        let slices = guide.find(id).filter(|slices| !slices.is_empty());
        for slice in slices.ok_or_else(|| unknown().suggesting(guide.ids_like(id)))? {
            if found.iter().all(|earlier| earlier.id != slice.id) {
                found.push(slice);
            }
        }
    }
    let text = found.iter().map(|slice| slices::whole(slice)).collect();
    Ok(Reply::new(json!({ "slices": found })).text(text))
}

/// The stage's main section in full, then the rules that it refers to.
fn brief(call: &Call<'_>, guide: &Guide, stage: Stage) -> Reply {
    let mut parts = stage.references().iter().filter_map(|id| guide.resolve(id));
    let main = parts.next().unwrap_or_default();
    let others: Vec<_> = parts.flatten().collect();
    let text = (main.iter().map(|slice| slices::whole(slice)))
        .chain([format!("### {}\n", call.say(msg!("craft-related")))])
        .chain(others.iter().map(|slice| slices::rule(slice)));
    let text = text.collect();
    Reply::new(json!({ "stage": stage, "slices": ([main, others].concat()) })).text(text)
}

fn map(guide: &Guide) -> Reply {
    let line = |stage: &Stage| {
        let page = stage.references().first().and_then(|id| guide.page(id));
        let ids: Vec<_> = stage.references().iter().map(|id| format!("[[{id}]]")).collect();
        format!("- {stage} ({}): {}\n", page.map_or("", |page| &page.title), ids.join(" "))
    };
    let stages =
        Stage::VARIANTS.iter().map(|stage| json!({ "stage": stage, "ids": stage.references() }));
    Reply::new(json!({ "stages": stages.collect::<Vec<_>>() }))
        .text(Stage::VARIANTS.iter().map(line).collect())
}

fn check(call: &Call<'_>, guide: &Guide) -> Reply {
    let mut problems = guide.unused.clone();
    let mut checked = 0_usize;
    let written = guide
        .slices()
        .flat_map(|slice| references(&slice.text).map(|id| (slice.id.as_str(), id.to_owned())));
    let in_code = named_by_code().chain(instruction_slices());
    for (place, id) in written.chain(in_code.map(|id| ("webnoveld", id))) {
        checked += 1;
        if guide.resolve(&id).is_none() {
            problems.push(msg!("reference-broken", place = place, id = id));
        }
    }
    for slice in guide.slices() {
        for mention in calls_in(&slice.text) {
            checked += 1;
            let wrong = |problem| msg!("labelled", label = &slice.id, value = problem);
            problems.extend(mention.problems.into_iter().map(wrong));
        }
    }
    let overridden = guide.slices().filter(|slice| slice.owner != Owner::BuiltIn);
    let overridden: Vec<_> = overridden.map(|slice| &slice.id).collect();
    let count = problems.len();
    let problems: Vec<_> = problems.into_iter().map(|problem| call.explain(problem)).collect();
    let headline =
        msg!("craft-checked", checked = checked, overridden = overridden.len(), problems = count);
    let text = [&[call.say(headline)], &problems[..]].concat().join("\n- ");
    Reply::new(json!({ "ok": count == 0, "checked": checked, "problems": problems, "overridden": overridden }))
.text(text)
        .with_problems(count > 0)
}
