//! Cuts a book's text into one section for each game, and reads each section's heading.

use std::ops::Range;

use super::caption_words;
use super::placement::Placement;
use super::volume::{BookLine, Volume};
use super::word::Notation;
use crate::finding::Tags;
use crate::read::text::heading::{self, Heading};

/// The prose before a game's first move, and after its last, is cut to about this many characters.
/// More is a preface or a chapter's text.
const LONGEST_INTRODUCTION: usize = 1500;
const LONGEST_EPILOGUE: usize = 2000;
/// A heading stands at most this many pages before its game's first move.
const HEADING_REACH: usize = 2;
/// Some books print the first moves above the players' box. It is looked for in so many lines.
const LATE_HEADING_LINES: usize = 40;

/// One game's share of the book.
pub(super) struct Section<'a> {
    pub placements: &'a [Placement],
    /// From its heading to the end of its last comment.
    pub span: Range<usize>,
    /// Where its first comment starts.
    pub prose_start: usize,
    /// From its first move to its last.
    pub moves: Range<usize>,
    pub tags: Tags,
    /// The heading's own words, to name the game by.
    pub title: Option<String>,
    /// The lines that the tags were read from.
    pub heading_lines: Vec<Range<usize>>,
}

pub(super) fn sections<'a>(
    volume: &Volume,
    notation: &Notation,
    games: &[&'a [Placement]],
) -> Vec<Section<'a>> {
    let mut sections: Vec<Section> = Vec::new();
    for &placements in games {
        let extents = || placements.iter().map(|placement| &notation.words[placement.word].extent);
        let first = extents().map(|extent| extent.start).min().unwrap_or(0);
        let last = extents().map(|extent| extent.end).max().unwrap_or(0);
        let after_previous = sections.last().map_or(0, |previous| previous.moves.end).min(first);
        let mut section = Section {
            placements,
            span: first..last,
            prose_start: first,
            moves: first..last,
            tags: Tags::new(),
            title: None,
            heading_lines: Vec::new(),
        };
        section.find_start(volume, notation, after_previous);
        sections.push(section);
    }
    let limits: Vec<usize> =
        sections.iter().skip(1).map(|next| next.span.start).chain([volume.text.len()]).collect();
    for (section, limit) in sections.iter_mut().zip(limits) {
        section.find_end(volume, limit.max(section.moves.end));
    }
    sections
}

impl Section<'_> {
    /// Finds the heading and the introduction, which start no earlier than `earliest`.
    fn find_start(&mut self, volume: &Volume, notation: &Notation, earliest: usize) {
        let first = self.moves.start;
        let is_near = |line: &&BookLine| {
            volume.page_at(line.span.start) + HEADING_REACH >= volume.page_at(first)
        };
        let is_outside_brackets = |line: &&BookLine| !notation.is_bracketed(line.span.start);
        let lines: Vec<&BookLine> = volume
            .lines_in(earliest..first)
            .iter()
            .filter(is_near)
            .filter(is_outside_brackets)
            .collect();
        let heading_end = self.read_heading(volume, &lines, first, heading::last);
        if !self.tags.contains_key("White") {
            let inside: Vec<&BookLine> =
                volume.lines_in(self.moves.clone()).iter().take(LATE_HEADING_LINES).collect();
            self.read_heading(volume, &inside, self.moves.end, heading::boxed);
        }
        for (span, name, value) in
            notation.tags.iter().filter(|(span, ..)| (earliest..first).contains(&span.start))
        {
            self.tags.insert(name.clone(), value.clone());
            self.heading_lines.push(span.clone());
        }
        let diagram = self.placements[0].diagram.map(|index| volume.diagrams[index].0);
        let diagram = diagram.filter(|at| (earliest..first).contains(at));
        let heading_start =
            self.heading_lines.iter().map(|line| line.start).filter(|&start| start < first).min();
        let paragraph = (earliest + 1..first).rfind(|&at| volume.text[at - 1..=at] == ['\n', '\n']);
        let own_line = lines.last().map_or(first, |line| line.span.start);
        self.span.start =
            heading_start.into_iter().chain(diagram).min().or(paragraph).unwrap_or(own_line);
        self.prose_start = heading_end
            .filter(|_| diagram.is_none_or(|at| Some(at) > heading_start))
            .unwrap_or(self.span.start)
            .min(first);
        if first - self.prose_start > LONGEST_INTRODUCTION {
            let mut recent = first - LONGEST_INTRODUCTION..first;
            let sentence =
                recent.find(|&at| matches!(volume.text[at - 1..=at], ['.' | '\n', '\n']));
            self.prose_start = sentence.unwrap_or(first);
        }
    }

    /// Takes the heading that `find` picks among `lines`, which are cut at `end`. Gives where it ends.
    fn read_heading(
        &mut self,
        volume: &Volume,
        lines: &[&BookLine],
        end: usize,
        find: fn(&[heading::Line]) -> Option<Heading>,
    ) -> Option<usize> {
        let spans: Vec<Range<usize>> =
            lines.iter().map(|line| line.span.start..line.span.end.min(end)).collect();
        let texts = lines.iter().zip(&spans).map(|(line, span)| heading::Line {
            text: volume.text[span.clone()].iter().collect(),
            stands_out: line.is_bold || line.is_large || line.is_in_capitals,
        });
        let Heading { tags, title, lines: used } = find(&texts.collect::<Vec<_>>())?;
        self.tags.extend(tags);
        self.title = title.or(self.title.take());
        self.heading_lines.extend(used.iter().map(|&index| spans[index].clone()));
        used.iter().min().map(|&index| spans[index].end)
    }

    /// Lets the last comment run to the next heading, and no further than `limit`.
    fn find_end(&mut self, volume: &Volume, limit: usize) {
        let last = self.moves.end;
        let is_heading = |line: &&BookLine| {
            let text = volume.line_text(line);
            let is_label = line.is_bold && caption_words::number(&text).is_some();
            heading::names_players(&text) || is_label || volume.is_title(line)
        };
        let heading = volume.lines_in(last..limit).iter().find(is_heading);
        self.span.end = heading.map_or(limit, |line| line.span.start);
        if self.span.end - last > LONGEST_EPILOGUE {
            let mut early = last + 1..last + LONGEST_EPILOGUE;
            let sentence =
                early.rfind(|&at| matches!(volume.text[at - 1..=at], ['.' | '\n', '\n']));
            self.span.end = sentence.unwrap_or(last);
        }
    }
}
