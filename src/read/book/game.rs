//! Makes a finding of one section of a book.

use std::ops::Range;

use shakmaty::{Color, Position};

use super::builder::{Book, Builder};
use super::comments;
use super::page::clarity;
use super::section::Section;
use super::tree::Tree;
use crate::chess::notation::words;
use crate::finding::{Game, MoveNumber, Place, Reason, Status, sure};
use crate::read::text::{DEEPEST, ILLEGIBLE};

/// The signs for a clear advantage, which look like that for mate.
const LIKE_MATE: [u8; 2] = [16, 17];
/// A game without a heading is named by so many of its first plies.
const PLIES_IN_NAME: usize = 6;

/// A game, and the diagrams that belong to it.
pub(super) struct BookGame {
    pub game: Game,
    pub diagrams: Vec<usize>,
}

impl Book<'_> {
    /// The game of `section`. Its diagrams may have floated as far as `reach`.
    pub fn game(&self, section: &Section, reach: Range<usize>) -> BookGame {
        let mut builder = Builder {
            book: self,
            section,
            tree: Tree::new(section.placements),
            game: Game { tags: section.tags.clone(), ..Game::default() },
            diagrams: Vec::new(),
            omitted: section.heading_lines.clone(),
        };
        let is_lone_line = builder.is_lone_line();
        if builder.tree.main_line().is_empty() {
            let words = &self.notation.words;
            builder.tree.promote_first_line(|word| words[word].is_meant());
            if !is_lone_line {
                builder.game.reasons.push(Reason::NoMainLine);
            }
        }
        builder.run_on();
        builder.describe_moves();
        builder.weigh_main_line();
        if !is_lone_line {
            builder.doubt_notes_in_main_line();
        }
        if builder.sequel().is_some() && !builder.game.reasons.contains(&Reason::UnclearEnd) {
            builder.game.reasons.push(Reason::UnclearEnd);
        }
        builder.set_start();
        builder.place_diagrams(reach);
        builder.report_unread_moves();
        builder.report_damaged_end();
        builder.report_missing_mate();
        builder.report_repaired_variations();
        builder.set_result();
        builder.finish()
    }
}

impl Builder<'_> {
    /// Gives each move its signs and its place on the page, and doubts it if its print is poor.
    fn describe_moves(&mut self) {
        let first_page = self.pages().start;
        for entry in &mut self.tree.entries {
            let Some(word) = entry.word.map(|index| &self.book.notation.words[index]) else {
                continue;
            };
            entry.ply.nags.clone_from(&word.nags);
            if entry.node.state.position.is_checkmate() {
                entry.ply.nags.retain(|nag| !LIKE_MATE.contains(nag));
            }
            let Some(found) = self.book.volume.word(&word.span) else { continue };
            let source = found.page.saturating_sub(first_page);
            entry.ply.places.extend(found.printed.corners.map(|corners| Place { source, corners }));
            let clarity = found.printed.lattice.as_ref().map_or(1.0, clarity) as f32;
            if clarity < sure::PLY_OF_PRINTED_VARIATION {
                entry.ply.status = Status::Check;
                entry.ply.confidence = entry.ply.confidence.min(clarity);
            }
        }
    }

    fn set_result(&mut self) {
        let Book { volume, notation, .. } = *self.book;
        let main_line = self.tree.main_line();
        let last = &self.tree.entries[main_line.last().copied().unwrap_or(0)];
        let after =
            last.word.map_or(self.section.moves.end, |word| notation.words[word].extent.end);
        let position = &last.node.state.position;
        let tail = after..self.section.span.end;
        let in_figures = notation.results.iter().find(|(span, _)| tail.contains(&span.start));
        let in_words = words::announced_result(&volume.prose(tail.clone()), position.turn());
        let by_rule = position.legal_moves().is_empty().then(|| position.outcome().as_str());
        let stated = self.game.tags.shift_remove("Result");
        let figures = in_figures.map(|&(_, result)| result);
        if let Some((given, other)) = figures.zip(by_rule).filter(|(given, other)| given != other) {
            self.game
                .reasons
                .push(Reason::DisputedResult { given: given.into(), other: other.into() });
        }
        self.game.result =
            figures.or(stated.as_deref()).or(by_rule).or(in_words).unwrap_or("*").into();
        self.omitted.extend(in_figures.map(|(span, _)| span.clone()));
        if self.game.result == "*"
            && volume.text[tail.start..tail.end.max(tail.start)].contains(&ILLEGIBLE)
        {
            self.game.reasons.push(Reason::IllegibleLine);
        }
    }

    /// A name that is fit for a chapter of a study.
    fn chapter_name(&self) -> String {
        let tags = &self.game.tags;
        let problem = self.problem().filter(|_| !tags.contains_key("White"));
        if let Some(name) = problem.and_then(|problem| problem.name(self.twin())) {
            return name;
        }
        let diagram =
            self.section.placements[0].diagram.map(|index| self.book.volume.diagrams[index].1);
        let number = diagram.and_then(|diagram| diagram.number);
        let players: Vec<&str> = Color::ALL
            .iter()
            .filter_map(|side| tags.get(side.fold_wb("White", "Black")))
            .map(String::as_str)
            .collect();
        let name = if players.is_empty() {
            self.section.title.clone()
        } else {
            Some(players.join(" – "))
        };
        match (number, name) {
            (Some(number), Some(name)) if !name.contains(&number.to_string()) => {
                format!("{number}. {name}")
            }
            (_, Some(name)) => name,
            (Some(number), None) => format!("Diagram {number}"),
            (None, None) => self.name_by_moves(),
        }
    }

    /// The title that the game stands under, or else its page, and its first moves.
    fn name_by_moves(&self) -> String {
        let volume = self.book.volume;
        let page = volume.pages[self.pages().start].source.page.unwrap_or(1);
        let title = volume.title_over(self.section.moves.start);
        let mut name = title.unwrap_or_else(|| format!("Page {page}")) + ":";
        let first_ply = self.tree.entries[0].node.state.ply();
        for (index, ply) in self.tree.main_line().into_iter().take(PLIES_IN_NAME).zip(first_ply..) {
            if ply == first_ply || ply.is_multiple_of(2) {
                name += &format!(" {}", MoveNumber(ply));
            }
            name += &format!(" {}", self.tree.entries[index].ply.san);
        }
        name
    }

    fn finish(mut self) -> BookGame {
        let Book { volume, notation, .. } = *self.book;
        self.omitted.sort_by_key(|span| span.start);
        let prose = self.section.prose_start..self.section.span.end;
        let introduction = comments::attach(
            volume,
            notation,
            self.section.placements,
            &mut self.tree,
            prose,
            &self.omitted,
        );
        let name = self.chapter_name();
        let pages = self.pages();
        let (moves, is_too_deep) = self.tree.lines();
        let mut game = self.game;
        if is_too_deep {
            game.reasons.push(Reason::NestedTooDeep { limit: DEEPEST });
        }
        game.moves = moves;
        game.comment = format!("{} {introduction}", game.comment).trim().into();
        game.tags.retain(|name, _| name != "FEN" && name != "SetUp");
        game.tags.entry("ChapterName".into()).or_insert(name);
        game.sources = volume.pages[pages].iter().map(|page| page.source.clone()).collect();
        BookGame { game, diagrams: self.diagrams }
    }
}
