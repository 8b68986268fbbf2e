//! When each move happens, as SMIL, which a browser plays even in an `<img>`.

use svg::node::element::{Animate, AnimateTransform};

use super::sheet::{Point, pair};

/// Ten disks. These take seven minutes to watch.
pub const MOST_ANIMATED_MOVES: u16 = 1024;
/// The rests at the start and at the end, in moves.
const LEAD_IN: f64 = 1.0;
const LEAD_OUT: f64 = 3.0;

/// A loop of some moves. Times count in moves: move 1 lasts from 0 to 1.
pub struct Timeline {
    pub moves: usize,
}

impl Timeline {
    /// Carries its parent from `start` through `stops`, each a time and a place.
    pub fn motion(&self, start: Point, stops: &[(f64, Point)]) -> AnimateTransform {
        let end = stops.last().map_or(start, |(_, place)| *place);
        let stops = [&[(-LEAD_IN, start)], stops, &[(self.end(), end)]].concat();
        let places: Vec<String> = stops.iter().map(|(_, place)| pair(*place)).collect();
        AnimateTransform::new()
            .set("attributeName", "transform")
            .set("type", "translate")
            .set("values", places.join(";"))
            .set("keyTimes", self.key_times(stops.iter().map(|(time, _)| *time)))
            .set("dur", self.duration())
            .set("repeatCount", "indefinite")
    }

    /// Shows its parent during the move at `index`, from 0. The last stays until the loop ends.
    pub fn only_during(&self, index: usize) -> Animate {
        let until = if index + 1 == self.moves { self.end() } else { index as f64 + 1.0 };
        Animate::new()
            .set("attributeName", "visibility")
            .set("calcMode", "discrete")
            .set("values", "hidden;visible;hidden")
            .set("keyTimes", self.key_times([-LEAD_IN, index as f64, until]))
            .set("dur", self.duration())
            .set("repeatCount", "indefinite")
    }

    fn end(&self) -> f64 {
        self.moves as f64 + LEAD_OUT
    }

    fn duration(&self) -> String {
        let seconds_a_move = if self.moves < 64 { 0.8 } else { 0.4 };
        format!("{:.1}s", (LEAD_IN + self.end()) * seconds_a_move)
    }

    fn key_times(&self, times: impl IntoIterator<Item = f64>) -> String {
        let share = |time: f64| ((LEAD_IN + time) / (LEAD_IN + self.end()) * 1e6).round() / 1e6;
        times.into_iter().map(|time| share(time).to_string()).collect::<Vec<_>>().join(";")
    }
}
