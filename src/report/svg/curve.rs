//! The specification curve: one measure under every combination of readings tried, least first,
//! above a chart of the readings that each combination takes.

use super::canvas::{Canvas, Drawing, FAINT, Font, INK, Pen, RUBRIC, RULE, at};
use super::plot::{Axis, TICK};
use crate::study::statistics::Scale;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 170.0;
const ROW: f64 = 14.0;

/// One reading, and for each combination whether it takes it.
pub struct CurveRow {
    pub crux: String,
    pub reading: String,
    pub is_taken: Vec<bool>,
}

pub struct SpecificationCurve {
    pub title: String,
    pub scale: Scale,
    /// The lower end, the estimate and the upper end for each combination.
    pub estimates: Vec<[f64; 3]>,
    /// Those of one crux stand together.
    pub rows: Vec<CurveRow>,
}

impl SpecificationCurve {
    pub fn draw(&self) -> Drawing {
        let mut canvas = Canvas::default();
        let value = |index: usize| self.estimates[index][1];
        let mut order: Vec<_> = (0..self.estimates.len()).filter(|index| value(*index).is_finite()).collect();
        order.sort_by(|a, b| value(*a).total_cmp(&value(*b)));
        let pitch = WIDTH / order.len().max(1) as f64;
        let columns = || order.iter().enumerate().map(|(rank, index)| ((rank as f64 + 0.5) * pitch, *index));

        // One wild interval, from a combination in which few games finished, must not flatten the curve.
        let axis = Axis::covering(order.iter().map(|index| value(*index)), self.scale);
        for (place, label) in axis.ticks() {
            canvas.line(&[at(0.0, -place * HEIGHT), at(WIDTH, -place * HEIGHT)], Pen::line(RULE, 0.7));
            canvas.text(at(-8.0, -place * HEIGHT), &label, TICK.ending());
        }
        for (x, index) in columns() {
            let [low, middle, high] = self.estimates[index].map(|value| at(x, -axis.place(value) * HEIGHT));
            if low.y > high.y {
                canvas.line(&[low, high], Pen::line("#d9aaa1", (pitch * 0.6).clamp(0.5, 3.0)));
            }
            canvas.circle(middle, (pitch * 0.4).clamp(1.2, 3.0), Pen::solid(RUBRIC));
        }

        let mut y = 8.0;
        for crux in self.rows.chunk_by(|a, b| a.crux == b.crux) {
            y += ROW * 1.4;
            canvas.text(at(-8.0, y), &crux[0].crux, Font::new(11.5, INK).bold(true).ending());
            for row in crux {
                y += ROW;
                canvas.text(at(-8.0, y), &row.reading, Font::new(11.0, FAINT).ending());
                canvas.line(&[at(0.0, y), at(WIDTH, y)], Pen::line(RULE, 0.5));
                let taken = columns().filter(|(_, index)| row.is_taken[*index]);
                let strokes: String = taken.map(|(x, _)| format!("M{}v9", at(x, y - 4.5))).collect();
                canvas.path(&strokes, Pen::line(INK, (pitch * 0.6).clamp(0.6, 5.0)));
            }
        }
        let description = match (order.first(), order.last()) {
            (Some(least), Some(most)) => format!(
                "Under {} combinations of readings it runs from {} to {}.",
                order.len(),
                self.scale.write(value(*least)),
                self.scale.write(value(*most))
            ),
            _ => "No combination of readings gave a figure.".to_owned(),
        };
        canvas.finish("curve", &self.title, description)
    }
}
