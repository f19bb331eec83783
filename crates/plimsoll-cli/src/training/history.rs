//! The losses, the metrics and the heap over any number of steps, in a fixed number of points.

use plimsoll::Trainer;

use crate::chart::Chart;
use crate::units;

/// About one for each pixel of the plot.
const POINTS: usize = 512;
/// The metrics of training, and those of evaluation, that are drawn.
const MOST_METRICS: usize = 6;

/// When it fills, neighbours merge, and each point stands for twice as many steps.
#[derive(Debug)]
pub(super) struct History {
    /// The heap, then the loss and the metrics of training, then those of evaluation.
    series: Box<[[Point; POINTS]]>,
    first_evaluated: usize,
    steps_before: u64,
    steps: u64,
    stride: u64,
}

/// The finite values of some steps.
#[derive(Clone, Copy, Debug, Default)]
struct Point {
    sum: f64,
    count: u64,
    most: f64,
}

impl Point {
    fn merge(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            count: self.count + other.count,
            most: self.most.max(other.most),
        }
    }

    fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }
}

impl History {
    pub(super) fn new(trainer: &Trainer) -> Self {
        let counts = [trainer.metrics().len(), trainer.eval_metrics().len()];
        Self::with_metrics(trainer.progress().steps, counts.map(|count| count.min(MOST_METRICS)))
    }

    fn with_metrics(steps_before: u64, [trained, evaluated]: [usize; 2]) -> Self {
        let series = vec![[Point::default(); POINTS]; 3 + trained + evaluated].into();
        Self { series, first_evaluated: 2 + trained, steps_before, steps: 0, stride: 1 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.series)
    }

    /// Adds the trainer's last step, and the evaluation after it if there was one.
    pub(super) fn record(
        &mut self,
        trainer: &Trainer,
        heap_bytes: usize,
        loss: f64,
        eval_loss: Option<f64>,
    ) {
        let trained = trainer.metrics().take(MOST_METRICS).map(|(_, value)| value);
        let evaluated =
            trainer.eval_metrics().filter(|_| eval_loss.is_some()).map(|(_, value)| value);
        self.add(
            [heap_bytes as f64, loss].into_iter().chain(trained).chain(eval_loss).chain(evaluated),
        );
    }

    /// One step's value in each of the first series.
    fn add(&mut self, values: impl Iterator<Item = f64>) {
        if self.steps == self.stride * POINTS as u64 {
            for points in &mut self.series {
                (0..POINTS / 2).for_each(|index| {
                    points[index] = points[2 * index].merge(points[2 * index + 1]);
                });
                points[POINTS / 2..].fill(Point::default());
            }
            self.stride *= 2;
        }
        for (points, value) in
            self.series.iter_mut().zip(values).filter(|(_, value)| value.is_finite())
        {
            let point = &mut points[(self.steps / self.stride) as usize];
            *point = point.merge(Point { sum: value, count: 1, most: value });
        }
        self.steps += 1;
    }

    /// The loss, each metric and the heap. Training and evaluation share the chart of a name.
    pub(super) fn charts(&self, trainer: &Trainer, bound_bytes: usize) -> Vec<Chart> {
        let trained = trainer.metrics().take(MOST_METRICS).map(|(name, _)| ("training", name));
        let evaluated = trainer.eval_metrics().map(|(name, _)| ("evaluation", name));
        let named = [("mean loss", "Loss")]
            .into_iter()
            .chain(trained)
            .chain([("evaluation", "Loss")])
            .chain(evaluated);
        let mut charts = Vec::<Chart>::new();
        for ((label, title), series) in named.zip(1..self.series.len()) {
            let line = self.line(series, Point::mean);
            if series >= self.first_evaluated && line.iter().all(|(_, mean)| mean.is_nan()) {
                continue;
            }
            match charts.iter_mut().find(|chart| chart.title == title) {
                Some(chart) => chart.lines.push((label, line)),
                None => charts.push(Chart {
                    title: title.into(),
                    x_label: "step",
                    y_text: |loss| units::Loss(loss).to_string(),
                    lines: vec![(label, line)],
                }),
            }
        }
        charts.push(Chart {
            title: "Heap".into(),
            x_label: "step",
            y_text: |bytes| units::size(bytes as usize),
            lines: vec![
                ("live, measured", self.line(0, |point| point.most)),
                ("bound, stated before the first step", self.line(0, |_| bound_bytes as f64)),
            ],
        });
        charts
    }

    fn line(&self, series: usize, value: impl Fn(&Point) -> f64) -> Vec<(f64, f64)> {
        let ends =
            (1..=self.steps.div_ceil(self.stride)).map(|n| (n * self.stride).min(self.steps));
        ends.zip(&self.series[series])
            .map(|(end, point)| ((self.steps_before + end) as f64, value(point)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_means_and_its_spikes() {
        let mut history = History::with_metrics(10, [0, 0]);
        (0..2049).for_each(|step| history.add([f64::from(step == 9), f64::from(step)].into_iter()));
        let means = history.line(1, Point::mean);
        assert_eq!((means.len(), means[0], means[256]), (257, (18.0, 3.5), (2059.0, 2048.0)));
        assert_eq!(history.line(0, |point| point.most)[..2], [(18.0, 0.0), (26.0, 1.0)]);
    }
}
