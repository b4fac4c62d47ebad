//! Finds and renumbers the references to chapters in an outline.

mod references;

use references::{Reference, chapter_column, references, references_in_cell};

/// What stands for the number of a chapter that was deleted, in Chinese or Japanese and in English.
const DELETED: [&str; 2] = ["（已删章节）", "(deleted chapter)"];

/// The lines of a volume's `outline` that plan chapter `number` and no later one, with whatever
/// stands under them if they are headings.
pub fn plans_for(outline: &str, number: u32) -> Vec<&str> {
    let mut is_under = false;
    let planned = outline.lines().filter(|line| {
        let is_deleted = DELETED.iter().any(|mark| line.contains(mark));
        let is_planned =
            last_chapter_in(line).map(|last| last == number).or(is_deleted.then_some(false));
        if line.starts_with('#') {
            is_under = is_planned == Some(true);
        }
        is_planned.unwrap_or(is_under)
    });
    planned
        .map(|line| line.trim_matches(['-', '*', '#', ' ']))
        .filter(|line| !line.is_empty())
        .collect()
}

/// Whether `sentence` speaks of a chapter after `number`.
pub fn looks_ahead(sentence: &str, number: u32) -> bool {
    last_chapter_in(sentence).is_some_and(|last| last > number)
}

fn last_chapter_in(line: &str) -> Option<u32> {
    references(line).iter().filter_map(Reference::last).max()
}

/// `plan` with new numbers for the chapters that it names, written as the old ones were.
/// `renumber` takes the first and last of a range, and gives `None` if nothing is left of it.
pub fn renumber_plan(plan: &str, renumber: impl Fn(u32, u32) -> Option<(u32, u32)>) -> String {
    let (mut renumbered, mut column) = (String::new(), None);
    for line in plan.split_inclusive('\n') {
        column = column.filter(|_| line.starts_with('|')).or_else(|| chapter_column(line));
        let mut found = references(line);
        found.extend(column.and_then(|column| references_in_cell(line, column)));
        found.sort_by_key(|reference| reference.span.start);
        let mut done = 0;
        for reference in found {
            let Some(before) = line.get(done..reference.span.start) else { continue };
            let deleted = DELETED[usize::from(!line.contains(crate::text::is_cjk))];
            renumbered += before;
            renumbered += reference.rewritten(line, &renumber).as_deref().unwrap_or(deleted);
            done = reference.span.end;
        }
        renumbered += &line[done..];
    }
    renumbered
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_end_with_this_chapter_are_taken() {
        let outline = "## 第1-5章 出山\n师父是凶手\n- 第三章：拜师\n- 第10章：金丹\n- 第3章埋线，第9章揭晓\n\
            第２章到第３章 赶路\n- Chapters 2-3: the ford\n- Ch. 30: the crown\nmuch 3\n\
            ## 第3章\n失去左眼\n第4章复明\n## 高潮\n决战";
        assert_eq!(
            plans_for(outline, 3),
            ["第三章：拜师", "第２章到第３章 赶路", "Chapters 2-3: the ford", "第3章", "失去左眼"]
        );
    }

    #[test]
    fn numbers_change_in_the_form_that_they_have() {
        let shifted = |plan| renumber_plan(plan, |first, last| Some((first + 1, last + 1)));
        for (old, new) in [
            ("- 第九章：拜师，第 019 章揭晓\n", "- 第十章：拜师，第 020 章揭晓\n"),
            ("第９話、第一百零九章到第一百一十九章", "第１０話、第一百一十章到第一百二十章"),
            ("第7、8章赶路\n- 7-8章 赶路", "第8、9章赶路\n- 8-9章 赶路"),
            ("Chapters 2-3, 5 and 7; ch. 9", "Chapters 3-4, 6 and 8; ch. 10"),
            ("Chapter Seven: x\nChapter 7 - 12 men die", "Chapter 8: x\nChapter 8 - 12 men die"),
            (
                "| 卷 | 章节 |\n|-|-|\n| 1 | 7-8 |\n\n| 1 | 7 |",
                "| 卷 | 章节 |\n|-|-|\n| 1 | 8-9 |\n\n| 1 | 7 |",
            ),
        ] {
            assert_eq!(shifted(old), new);
        }
        let counts = "三章一小爽\n30章左右，每5章一个钩子\nChapters: 65, each 3000 words";
        assert_eq!(shifted(counts), counts);
    }

    #[test]
    fn the_line_of_a_deleted_chapter_is_kept_and_plans_no_other() {
        let without_seven = |first: u32, last: u32| {
            let (first, last) = (first - u32::from(first > 7), last - u32::from(last >= 7));
            (first <= last).then_some((first, last))
        };
        let plan = "## 第6-8章\n- 第7章：落水\n- 第7、8章：养伤\n- Chapter 7: x\n- 第7-8章 追查";
        let plan = renumber_plan(plan, without_seven);
        assert_eq!(
            plan,
            "## 第6-7章\n- （已删章节）：落水\n- 第7章：养伤\n- (deleted chapter): x\n- 第7章 追查"
        );
        assert_eq!(plans_for(&plan, 7), ["第6-7章", "第7章：养伤", "第7章 追查"]);
    }
}
