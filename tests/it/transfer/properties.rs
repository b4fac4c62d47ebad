//! JSON reads back as it was written, and no input makes a reader panic or lose count.
//!
//! `FUZZ_CASES=20000 cargo test --release properties` tries more.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use webnoveld::features::transfer::Import;
use webnoveld::manuscript::{
    Account, Edition, EditionChapter, Format, ImportOptions, Source, export, read,
};
use webnoveld::story::{ChapterHead, ChapterName, ChapterRange, Division, Tier};
use webnoveld::text::normalize;

use super::exports::{READING_FORMATS, source_of};
use super::files::{epub_files, word_sample};
use super::{projects, zipped};
use crate::fixture::Fixture;
use crate::model::fuzzing;

const LINES: [&str; 40] = [
    "潮水涨上来了。",
    "　　他把灯挂在船头。",
    "The tide came in.",
    "“Go,” she said.",
    "小舟が出た。",
    "",
    "",
    "",
    "第一章 雨",
    "第2章",
    "第三回中说过",
    "第二卷 潮 第一章",
    "第一卷",
    "楔子",
    "番外 酒",
    "Chapter 2",
    "CHAPTER IV. Salt",
    "Part One",
    "Epilogue",
    "1",
    "2.",
    "二",
    "III",
    "# 夜",
    "## 3",
    "---",
    "* * *",
    "===",
    "```",
    "> 信",
    "<b>&amp; \"x\" ]]>",
    "a\\#b \\\\ [c](d)",
    "  two  spaces\tand a tab",
    "*** END OF THE TALE",
    "［＃注］一［＃「一」は中見出し］",
    "底本：无",
    "\u{2060}第1話",
    "目录",
    "【第１章】",
    "𠮷 🌊",
];
/// A title is a few of these, run together.
const TITLE_PARTS: [&str; 36] = [
    "雨",
    "雨",
    "salt",
    "——归来",
    "（上）",
    "真的吗？",
    "他来了。",
    "C# <&>",
    "12",
    "1984",
    "1,000",
    "第二章",
    "第一章的风",
    "第一卷",
    "Chapter 3",
    "番外",
    "完",
    "*Dawn*",
    "A: B - C",
    "（1/2页）",
    "- ",
    "# ",
    " #",
    "：",
    " ",
    "　",
    "【注】",
    "《夜》",
    "\\",
    "---",
    "\"",
    "目录",
    "底本：",
    "［＃ここから］",
    "\u{2060}",
    "{",
];
const LABELS: [&str; 10] = [
    "番外",
    "Extra",
    "楔子",
    "Prologue",
    "尾声",
    "序",
    "人物志",
    "Author's Note",
    "上架感言",
    "附录 甲",
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&LINES[..]), 0..12).prop_map(|lines| lines.join("\n"))
}

fn title() -> impl Strategy<Value = String> {
    let title =
        |parts: Vec<&str>| Some(parts.concat().trim().to_owned()).filter(|text| !text.is_empty());
    prop::collection::vec(select(&TITLE_PARTS[..]), 1..4).prop_filter_map("blank", title)
}

#[derive(Clone, Debug)]
struct Planned {
    /// From the number before. An extra has 0.
    step: u32,
    label: &'static str,
    title: Option<String>,
    text: String,
    /// The volume or part that it opens, with its title.
    opens: Option<(Tier, Option<String>)>,
    /// It is in no volume or part, unless it opens one.
    leaves: bool,
}

prop_compose! {
    fn planned()(
        step in select(&[0, 1, 1, 1, 1, 3][..]),
        label in select(&LABELS[..]),
        title in prop::option::of(title()),
        text in text(),
        opens in prop::option::weighted(0.3, (select(&[Tier::Volume, Tier::Volume, Tier::Part][..]), prop::option::of(title()))),
        leaves in prop::bool::weighted(0.05),
    ) -> Planned {
        Planned { step, label, title, text, opens, leaves }
    }
}

fn divisions(plan: &[Planned], tier: Tier) -> Vec<Division> {
    let (mut divisions, mut number, mut is_open) = (Vec::<Division>::new(), 0, false);
    for Planned { step, opens, leaves, .. } in plan.iter().filter(|planned| planned.step > 0) {
        number += step;
        is_open &= !leaves;
        if let Some((_, title)) = opens.clone().filter(|(opened, _)| *opened == tier) {
            let range = Some(ChapterRange { first: number, last: number });
            divisions.push(Division {
                range,
                title,
                ..Division::blank(tier, divisions.len() as u32 + 1)
            });
            is_open = true;
        }
        let open = divisions.last_mut().filter(|_| is_open);
        open.into_iter()
            .flat_map(|division| &mut division.range)
            .for_each(|range| range.last = number);
    }
    divisions
}

fn edition(plan: &[Planned], language: &str, title: &str) -> Edition {
    let (mut number, mut chapters) = (0, Vec::new());
    for (index, Planned { step, label, title, text, .. }) in plan.iter().enumerate() {
        number += step;
        let namesakes =
            plan[..=index].iter().filter(|other| other.step == 0 && other.label == *label);
        let name = match step {
            0 => ChapterName::Label((*label).to_owned()).nth(namesakes.count() as u32),
            _ => ChapterName::Number(number),
        };
        let text = Some(normalize(text)).filter(|text| !text.is_empty());
        chapters.push(EditionChapter {
            name,
            head: ChapterHead { title: title.clone(), ..ChapterHead::default() },
            text: text.unwrap_or("雾散了。".to_owned()),
            facts: Vec::new(),
        });
    }
    let meta = serde_json::from_value(
        json!({ "title": title, "language": language, "folders": "chinese", "workflow": "light" }),
    )
    .unwrap();
    Edition {
        meta,
        identifier: "b".into(),
        modified: jiff::Timestamp::UNIX_EPOCH,
        divisions: [Tier::Volume, Tier::Part].map(|tier| divisions(plan, tier)).concat(),
        chapters,
        restarts: Vec::new(),
        ledgers: Default::default(),
    }
}

fn read_file(name: &str, bytes: Vec<u8>) -> Option<webnoveld::manuscript::Manuscript> {
    let book = read(Source::File { name, bytes }, &ImportOptions::default()).ok()?;
    let Account { total, chapters, extras, headings, notes, repeated, markup } = book.account;
    assert_eq!(chapters + extras + headings + notes + repeated + markup, total);
    assert!(book.pieces.iter().filter_map(|piece| piece.name.number()).is_sorted_by(|a, b| a < b));
    assert!(book.pieces.iter().all(|piece| !piece.text.is_empty()));
    Some(book)
}

/// Overwrites, cuts out or repeats bytes.
fn mutated(mut bytes: Vec<u8>, edits: &[(Index, u8, usize)]) -> Vec<u8> {
    for (at, byte, length) in edits {
        let at = at.index(bytes.len().max(1)).min(bytes.len());
        let span = at..(at + length).min(bytes.len());
        let with = match byte % 4 {
            0 => Vec::new(),
            1 => bytes[span.clone()].repeat(2),
            _ => vec![*byte; span.len().min(4)]
                .into_iter()
                .chain(bytes[span.clone()].iter().copied().skip(4))
                .collect(),
        };
        bytes.splice(span, with);
    }
    bytes
}

fn edits() -> impl Strategy<Value = Vec<(Index, u8, usize)>> {
    prop::collection::vec((any::<Index>(), any::<u8>(), 1..30_usize), 1..4)
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

proptest! {
    #![proptest_config(fuzzing(150))]

    #[test]
    fn json_imports_back_exactly_and_no_other_format_has_an_invisible_character(
        plan in prop::collection::vec(planned(), 1..7),
        language in select(&["zh-Hans", "en", "ja"][..]),
        title in title(),
    ) {
        let written = edition(&plan, language, &title);
        let expected: Vec<_> = written.chapters.iter().map(|chapter| (chapter.name.clone(), chapter.head.title.clone(), chapter.text.clone())).collect();
        let volumes = written.divisions.clone();
        let book = read_file("b.json", export(written, Format::Json).unwrap()).unwrap();
        prop_assert_eq!(book.pieces.into_iter().map(|piece| (piece.name, piece.title, piece.text)).collect::<Vec<_>>(), expected);
        prop_assert_eq!(book.divisions, volumes);
        prop_assert_eq!(book.title.as_ref(), Some(&title));
        for format in READING_FORMATS {
            let file = export(edition(&plan, language, &title), format).unwrap();
            prop_assert!(!source_of(&file).contains(|c| matches!(c, '\u{2060}'..='\u{2064}')), "{format}");
            read_file(&format!("b.{format}"), file);
        }
    }

    #[test]
    fn the_splitter_accounts_for_any_text(parts in prop::collection::vec(prop_oneof![9 => text(), 1 => "\\PC{0,40}"], 0..8), name in select(&["a.txt", "a.md"][..]), edits in edits()) {
        let text = parts.join("\n");
        read_file(name, mutated(text.clone().into(), &edits));
        read_file(name, text.replace("\n\n", "").into());
        read_file("a.zip", zipped(&["1.txt", "第二章.md", "卷三/番外.txt", "x.txt"].into_iter().zip(&parts).collect::<Vec<_>>()));
        read_file(name, text.into());
    }

    #[test]
    fn a_damaged_archive_is_read_or_refused(edits in edits(), part in any::<Index>()) {
        for whole in [word_sample(), zipped(&epub_files())] {
            read_file("a", mutated(whole.clone(), &edits));
            // A checksum stops most of that, so the files inside are damaged too.
            let mut zip = zip::ZipArchive::new(std::io::Cursor::new(whole)).unwrap();
            let (chosen, mut files) = (part.index(zip.len()), Vec::new());
            for index in 0..zip.len() {
                let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
                std::io::copy(&mut file, &mut bytes).unwrap();
                files.push((file.name().unwrap().into_owned(), if index == chosen { mutated(bytes, &edits) } else { bytes }));
            }
            read_file("a", zipped(&files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect::<Vec<_>>()));
        }
    }

    #[test]
    fn a_project_with_any_values_imports(
        mut files in select(projects::samples()),
        changes in prop::collection::vec((any::<Index>(), select(vec![json!(null), json!(-1), json!(4_294_967_295_u32), json!("他"), json!("？"), json!([[1], {}]), json!({ "0": true }), json!("x".repeat(300))])), 1..8),
    ) {
        for (at, value) in changes {
            let mut leaves = leaves(&mut files);
            let index = at.index(leaves.len());
            *leaves[index] = value;
        }
        let report = Fixture::empty().import("b", Source::File { name: "a.zip", bytes: projects::packed(&files) }, Import { dry_run: true, ..Import::default() });
        prop_assert!(report.get("error").is_none(), "{report}");
    }
}
