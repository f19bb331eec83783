//! The loss and the heap over any number of steps, in a fixed number of points.

use crate::chart::Chart;
use crate::units;

/// About one for each pixel of the plot.
const POINTS: usize = 512;

/// When it fills, neighbours merge, and each point stands for twice as many steps.
#[derive(Debug)]
pub(super) struct History {
    points: [Point; POINTS],
    steps_before: u64,
    steps: u64,
    stride: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    /// The sum of the finite losses, and how many there were.
    sum: f64,
    count: u64,
    most_bytes: usize,
}

impl Point {
    fn merge(self, other: Self) -> Self {
        let most_bytes = self.most_bytes.max(other.most_bytes);
        Self { sum: self.sum + other.sum, count: self.count + other.count, most_bytes }
    }
}

impl History {
    pub(super) fn new(steps_before: u64) -> Self {
        Self { points: [Point::default(); POINTS], steps_before, steps: 0, stride: 1 }
    }

    pub(super) fn record(&mut self, loss: f64, heap_bytes: usize) {
        if self.steps == self.stride * POINTS as u64 {
            for index in 0..POINTS / 2 {
                self.points[index] = self.points[2 * index].merge(self.points[2 * index + 1]);
            }
            self.points[POINTS / 2..].fill(Point::default());
            self.stride *= 2;
        }
        let (sum, count) = if loss.is_finite() { (loss, 1) } else { (0.0, 0) };
        let point = &mut self.points[(self.steps / self.stride) as usize];
        *point = point.merge(Point { sum, count, most_bytes: heap_bytes });
        self.steps += 1;
    }

    pub(super) fn charts(&self, bound_bytes: usize) -> [Chart; 2] {
        let loss = Chart {
            title: "Loss".into(),
            x_label: "step",
            y_text: |loss| units::Loss(loss).to_string(),
            lines: vec![("mean loss", self.line(|point| point.sum / point.count as f64))],
        };
        let heap = Chart {
            title: "Heap".into(),
            x_label: "step",
            y_text: |bytes| units::size(bytes as usize),
            lines: vec![
                ("live, measured", self.line(|point| point.most_bytes as f64)),
                ("bound, stated before the first step", self.line(|_| bound_bytes as f64)),
            ],
        };
        [loss, heap]
    }

    fn line(&self, value: impl Fn(&Point) -> f64) -> Vec<(f64, f64)> {
        let ends =
            (1..=self.steps.div_ceil(self.stride)).map(|n| (n * self.stride).min(self.steps));
        ends.zip(&self.points)
            .map(|(end, point)| ((self.steps_before + end) as f64, value(point)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_means_and_its_spikes() {
        let mut history = History::new(10);
        (0..2049).for_each(|step| history.record(f64::from(step), usize::from(step == 9)));
        let means = history.line(|point| point.sum / point.count as f64);
        assert_eq!((means.len(), means[0], means[256]), (257, (18.0, 3.5), (2059.0, 2048.0)));
        assert_eq!(history.line(|point| point.most_bytes as f64)[..2], [(18.0, 0.0), (26.0, 1.0)]);
    }
}
