//! Reads one line of print. Books, captions and the labels of forms share it.

use std::ops::Range;

use crate::finding::error::Result;
use crate::nn::ctc::{Alphabet, Class, Lattice};
use crate::nn::probability::{argmax, softmax};
use crate::read::look_alikes;
use crate::read::networks::Network;
use crate::vision::{Plane, Pyramid, Quad};

/// In pixels of the model's input: its height, that of a capital, and where capitals stand.
const HEIGHT: usize = 32;
const CAPITAL: f32 = 16.0;
const BASELINE: f32 = 23.0;
/// The room before and after a line, in heights of a capital.
const SIDE_MARGIN: f32 = 0.4;
/// The width of one frame of the output, in pixels.
const FRAME: usize = 4;
/// Type is widened a little, so that narrow letters get frames of their own.
const STRETCH: f32 = 1.1;
const NARROWEST: usize = 16;
const WIDEST: usize = 4096;
/// Where an underline lies, and the share of the paper's tone that even a hairline stays under.
const UNDERLINE_ROWS: Range<usize> = 25..30;
const UNDERLINE_TONE: f32 = 0.82;
/// In frames: three letters.
const SHORTEST_UNDERLINE: usize = 10;
const IMPOSSIBLE: f32 = -100.0;

/// The window in which the model expects a line whose capitals fill `capitals`.
pub(crate) fn window(capitals: &Quad) -> Quad {
    let side = SIDE_MARGIN * capitals.height() / capitals.width();
    let top = 1.0 - BASELINE / CAPITAL;
    let bottom = top + HEIGHT as f32 / CAPITAL;
    Quad::rectangle(-side, top, 1.0 + side, bottom).map(|at| capitals.at(at.x, at.y))
}

/// What the model made of a line.
pub(crate) struct PrintedLine {
    /// For each frame: a logit for each class, then one for bold type.
    frames: Vec<Vec<f32>>,
    /// The likeliest characters, and the frames on which each was seen.
    pub symbols: Vec<(char, Range<usize>)>,
    /// For each frame, whether ink runs all across it, just under the baseline.
    has_ink_below: Vec<bool>,
}

pub(crate) fn read_line(model: &Network, page: &Pyramid, window: &Quad) -> Result<PrintedLine> {
    let width = (HEIGHT as f32 * STRETCH * window.width() / window.height()) as usize;
    let width = width.clamp(NARROWEST, WIDEST).next_multiple_of(FRAME);
    let picture = page.cut(window, width, HEIGHT);
    let output = model.run(&picture)?;
    let frames: Vec<Vec<f32>> = output.values.chunks(output.shape[2]).map(completed).collect();
    let path: Vec<usize> = frames.iter().map(|frame| argmax(&frame[..frame.len() - 1])).collect();
    let mut text = Vec::new();
    let mut spans = Vec::new();
    let mut at = 0;
    for run in path.chunk_by(|a, b| a == b) {
        if run[0] != 0 {
            text.push(Alphabet::print().symbol(run[0] as Class));
            spans.push(at..at + run.len());
        }
        at += run.len();
    }
    look_alikes::restore(&mut text);
    Ok(PrintedLine {
        frames,
        symbols: text.into_iter().zip(spans).collect(),
        has_ink_below: ink_below(&picture),
    })
}

fn ink_below(picture: &Plane) -> Vec<bool> {
    let tones =
        |x: usize, rows: Range<usize>| rows.map(move |y| picture.values[y * picture.width + x]);
    let has_ink = |x: usize| {
        let paper = tones(x, 0..HEIGHT).fold(0.0, f32::max);
        tones(x, UNDERLINE_ROWS).any(|tone| tone < UNDERLINE_TONE * paper)
    };
    (0..picture.width).step_by(FRAME).map(|left| (left..left + FRAME).all(has_ink)).collect()
}

/// Gives a model that lacks the alphabet's last classes a logit for each.
fn completed(frame: &[f32]) -> Vec<f32> {
    let (classes, bold) = frame.split_at(frame.len() - 1);
    let mut logits = classes.to_vec();
    logits.resize(Alphabet::print().table().lines().count() + 1, IMPOSSIBLE);
    logits.extend(bold);
    logits
}

impl PrintedLine {
    pub fn text(&self) -> String {
        self.symbols.iter().map(|&(symbol, _)| symbol).collect()
    }

    /// The mean probability of its characters.
    pub fn certainty(&self) -> f32 {
        let probability = |frame: usize| {
            let mut classes = self.frames[frame][..self.frames[frame].len() - 1].to_vec();
            softmax(&mut classes);
            classes[argmax(&classes)]
        };
        let peaks = self
            .symbols
            .iter()
            .map(|(_, frames)| frames.clone().map(probability).fold(0.0, f32::max));
        peaks.sum::<f32>() / self.symbols.len().max(1) as f32
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    pub fn is_bold(&self, frame: usize) -> bool {
        self.frames[frame].last().is_some_and(|&logit| logit > 0.0)
    }

    /// Whether a line runs under `frame` for longer than any descenders do.
    pub fn is_underlined(&self, frame: usize) -> bool {
        let (before, after) = self.has_ink_below.split_at(frame.min(self.has_ink_below.len()));
        let length = before.iter().rev().take_while(|&&ink| ink).count()
            + after.iter().take_while(|&&ink| ink).count();
        length >= SHORTEST_UNDERLINE
    }

    /// The lattice of some frames, in which a space counts as nothing.
    pub fn lattice(&self, frames: Range<usize>) -> Lattice {
        let classes = self.frames[0].len() - 1;
        let class = |symbol: char| usize::from(Alphabet::print().class(symbol).unwrap_or_default());
        let merged: Vec<(usize, usize)> = look_alikes::SMALL_CAPITALS
            .iter()
            .chain(&[('χ', 'x')])
            .map(|&(from, to)| (class(from), class(to)))
            .chain([(class(' '), 0)])
            .collect();
        let mut logits: Vec<f32> =
            self.frames[frames].iter().flat_map(|frame| &frame[..classes]).copied().collect();
        for frame in logits.chunks_mut(classes) {
            for &(from, to) in &merged {
                frame[to] = frame[to].max(frame[from]);
                frame[from] = IMPOSSIBLE;
            }
        }
        Lattice::from_logits(&logits, classes)
    }
}
