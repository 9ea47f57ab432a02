//! The pages of one game, from one copy or both, ready to be searched again and again.

use super::describe::Description;
use super::group;
use super::ink::Ink;
use super::page::SheetPage;
use crate::chess::search::Reading;
use crate::finding::{Game, Place};
use crate::read::options::Options;
use crate::read::pixels::{self, THOROUGH};
use crate::vision::Quad;

pub(crate) struct Copies {
    options: Options,
    /// Each copy's pages, in playing order.
    copies: Vec<Vec<SheetPage>>,
    /// For each of those pages, its index among the pages as they were given.
    order: Vec<usize>,
    ink: Ink,
    /// For each slot, where its cells are.
    places: Vec<Vec<Place>>,
}

impl Copies {
    /// Takes `pages`, at least one and in any order. Places count them in playing order.
    pub fn new(options: &Options, pages: &[SheetPage]) -> Self {
        let indices = group::into_copies(pages);
        let mut copies: Vec<Vec<SheetPage>> =
            indices.iter().map(|copy| copy.iter().map(|&at| pages[at].clone()).collect()).collect();
        let order = indices.concat();
        let mut sources: Vec<usize> = (0..order.len()).collect();
        for (source, &page) in order.iter().enumerate() {
            if let Some(copy) = group::copy_beside(&pages[page]) {
                copies.push(vec![SheetPage { source: pages[page].source.clone(), ..copy.clone() }]);
                sources.push(source);
            }
        }
        let ink = Ink::new(&copies, &options.start_state(), options.letter_sets());
        let places = places_of_slots(&copies, &sources, &ink);
        Self { options: options.clone(), copies, order, ink, places }
    }

    /// The same, with places that count the pages as they were given.
    pub fn numbered_as_given(mut self) -> Self {
        for place in self.places.iter_mut().flatten() {
            place.source = self.order[place.source];
        }
        self
    }

    /// For each page in playing order, its index among the pages as they were given.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    pub fn slot_count(&self) -> usize {
        self.places.len()
    }

    /// The slot with a cell at one of `places`, which may come from an earlier reading of the page.
    pub fn slot_at(&self, places: &[Place]) -> Option<usize> {
        let covers = |own: &Place, place: &Place| {
            let centre = Quad::from_pixels(place.corners).centre();
            own.source == place.source && Quad::from_pixels(own.corners).contains(centre)
        };
        places.iter().find_map(|place| {
            let same = self.places.iter().position(|own| own.contains(place));
            same.or_else(|| {
                self.places.iter().position(|own| own.iter().any(|own| covers(own, place)))
            })
        })
    }

    pub fn description(&self) -> Description<'_> {
        Description {
            options: &self.options,
            copies: &self.copies,
            pictures: self.order.len(),
            ink: &self.ink,
            places: &self.places,
            evidence: self.ink.evidence(),
        }
    }

    /// The game as the ink alone has it.
    pub fn first_reading(&self) -> Game {
        let start = self.options.start_state();
        let mut description = self.description();
        let reading = pixels::solve(&mut description.evidence, &start, THOROUGH);
        description.into_game(reading.unwrap_or_else(|| Reading::empty(&start)))
    }
}

/// `sources` has the picture of each page of the `copies`.
fn places_of_slots(copies: &[Vec<SheetPage>], sources: &[usize], ink: &Ink) -> Vec<Vec<Place>> {
    let mut of_copies = Vec::new();
    let mut sources = sources.iter();
    for pages in copies {
        let mut own = Vec::new();
        for (page, &source) in pages.iter().zip(&mut sources) {
            own.extend(page.corners.iter().map(|&corners| Place { source, corners }));
        }
        of_copies.push(own);
    }
    let slots = ink.slots().iter();
    slots.map(|slot| slot.cells.iter().map(|at| of_copies[at.copy][at.cell]).collect()).collect()
}
