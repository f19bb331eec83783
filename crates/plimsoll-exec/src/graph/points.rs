//! Program points: the graph read from top to bottom, as its text form is.
//!
//! ```text
//! Enter(main)
//!   Start(copy)
//!   Start(while)
//!     Enter(condition)  Start(compare)  Leave(condition)
//!     Enter(body)       Start(add)      Leave(body)
//!   Finish(while)
//! Leave(main)
//! ```
//!
//! A point's number is its place in this list. Live ranges are ranges of those numbers.

use smallvec::SmallVec;

use super::{BlockId, Graph, Mode, Task, Use};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Point<'g> {
    /// A task runs or, if it has blocks, begins.
    Start(&'g Task),
    /// A block gets its parameters. It belongs to the task, unless it is the main one.
    Enter(Option<&'g Task>, BlockId),
    /// A block yields.
    Leave(Option<&'g Task>, BlockId),
    /// A task that has blocks ends.
    Finish(&'g Task),
}

impl Graph {
    pub(crate) fn points(&self) -> Vec<Point<'_>> {
        fn visit<'g>(
            graph: &'g Graph,
            of: Option<&'g Task>,
            id: BlockId,
            list: &mut Vec<Point<'g>>,
        ) {
            list.push(Point::Enter(of, id));
            for task in &graph.blocks[id].tasks {
                list.push(Point::Start(task));
                let blocks = task.blocks();
                blocks.iter().for_each(|&block| visit(graph, Some(task), block, list));
                list.extend((!blocks.is_empty()).then_some(Point::Finish(task)));
            }
            list.push(Point::Leave(of, id));
        }
        let most = self.blocks.iter().map(|(_, block)| block.tasks.len() + 3).sum();
        let mut list = Vec::with_capacity(most);
        visit(self, None, BlockId::MAIN, &mut list);
        list
    }

    /// What is touched at `point`.
    pub(crate) fn uses_at<'g>(&'g self, point: Point<'g>) -> SmallVec<[Use<'g>; 4]> {
        let (elements, mode) = match point {
            Point::Start(task) => return task.uses(),
            Point::Enter(_, block) => (&self.blocks[block].parameters, Mode::Write),
            Point::Leave(_, block) => (&self.blocks[block].yields, Mode::Read),
            Point::Finish(_) => return SmallVec::new(),
        };
        elements.iter().filter(|dense| dense.len > 0).map(|dense| dense.used(mode)).collect()
    }
}
