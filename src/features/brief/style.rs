//! How the book is to be written, and the habits it has fallen into.

use super::BriefBuilder;
use crate::book::Result;
use crate::features::documents;
use crate::guide::Form;
use crate::prose::{Document, pet_phrases};
use crate::story::{DocumentKey, Memory, Origin, Threshold};

const MAX_OVERUSED: usize = 6;
/// Fewer than the gate asks for, so that the brief warns first.
const MIN_CHAPTERS: usize = 4;

pub struct Style {
    /// Each with the name of its setting.
    pub guides: Vec<(String, String)>,
    pub lessons: Vec<Memory>,
    /// Each with its uses in the recent chapters.
    pub overused: Vec<(String, usize)>,
}

impl BriefBuilder<'_> {
    pub fn style(&self) -> Result<Style> {
        let (db, mut guides) = (self.db(), Vec::new());
        for info in db.settings()? {
            if let DocumentKey::Setting(name) = &info.key
                && info.origin != Origin::Template
                && (documents::is_style(self.book(), name)
                    || Form::named(name) == Some(Form::GroundRules))
            {
                guides.extend(
                    db.text(&info.key)?.map(|text| {
                        (name.clone(), self.snapshot.redactor.redact(&text).into_owned())
                    }),
                );
            }
        }
        Ok(Style { guides, lessons: db.memories()?, overused: self.overused()? })
    }

    /// The phrases of the previous chapter that the ones before it have too.
    fn overused(&self) -> Result<Vec<(String, usize)>> {
        let options = &self.book().meta.options;
        if self.recent.len() < MIN_CHAPTERS || options.is_off("pet-phrases") {
            return Ok(Vec::new());
        }
        let mut earlier = Vec::new();
        for chapter in self.recent.iter().skip(1) {
            earlier.extend(self.db().text(&DocumentKey::Text(chapter.slot.id))?);
        }
        let earlier: Vec<&str> = earlier.iter().map(String::as_str).collect();
        let document = Document::split(self.names.scan(self.previous_text));
        // Half of what the gate remarks on, in ten chapters of 3,000.
        let words: u32 =
            self.recent.iter().map(|chapter| chapter.words(self.book().meta.language)).sum();
        let least =
            u64::from(options.threshold(Threshold::PetPhraseUses)) * u64::from(words) / 60_000;
        let pets = pet_phrases(&document, &earlier, MIN_CHAPTERS).into_iter();
        // A list of names that are not on file is no habit.
        let pets = pets
            .filter(|pet| pet.uses as u64 >= least && !pet.phrase.contains('、'))
            .take(MAX_OVERUSED);
        Ok(pets.map(|pet| (pet.phrase.to_owned(), pet.uses)).collect())
    }
}
