//! The forms of address that a rename leaves in the prose.

use std::collections::BTreeMap;

use crate::book::{Reader, Result, some_of};
use crate::msg;
use crate::prose::{Meaning, Names, OldName, Replacer};
use crate::story::{ChapterName, DocumentKey};
use crate::text::Message;

const MAX_FORMS: usize = 30;

#[derive(Default)]
struct Uses {
    count: usize,
    chapters: Vec<ChapterName>,
}

/// Lists them, and does not replace them: 老孙 may be another 孙, and the new name may not take the
/// same form. `others` are the names that are not the person's.
pub fn forms_left<'n>(
    book: &Reader,
    (old, new): (&str, &'n str),
    replacer: &Replacer,
    others: impl Iterator<Item = &'n str>,
) -> Result<Vec<Message>> {
    let old = OldName::new(old, new, book.meta.language);
    if old.is_empty() {
        return Ok(Vec::new());
    }
    let names = others.chain([new]).map(|name| (name, Meaning::Term));
    let names = Names::new(book.meta.language, names);
    let mut forms: BTreeMap<String, Uses> = BTreeMap::new();
    for chapter in book.db.chapters()? {
        let (id, name) = (chapter.slot.id, chapter.slot.name);
        for key in [DocumentKey::Text(id), DocumentKey::Draft(id)] {
            let Some(mut text) = book.db.text(&key)? else { continue };
            replacer.reword(&mut text);
            for form in old.forms_in(&names.scan(&text)) {
                let uses = forms.entry(form.to_owned()).or_default();
                uses.count += 1;
                if uses.chapters.last() != Some(&name) {
                    uses.chapters.push(name.clone());
                }
            }
        }
    }
    let mut forms = Vec::from_iter(forms);
    forms.sort_by_key(|(_, uses)| std::cmp::Reverse(uses.count));
    let rare = forms.split_off(forms.len().min(MAX_FORMS));
    let heading = (!forms.is_empty()).then(|| msg!("effect-forms-left"));
    let listed = forms.into_iter().map(|(form, Uses { count, chapters })| {
        let chapters = some_of(ChapterName::runs(&chapters));
        msg!("effect-form-left", form = form, count = count, chapters = chapters)
    });
    let rare: Vec<_> = rare.iter().map(|(form, uses)| format!("{form} ×{}", uses.count)).collect();
    let rare = (!rare.is_empty()).then(|| msg!("effect-rare-forms-left", forms = some_of(rare)));
    Ok(heading.into_iter().chain(listed).chain(rare).collect())
}
