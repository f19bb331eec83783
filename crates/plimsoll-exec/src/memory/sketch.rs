//! Small graphs, written by hand for tests.

use plimsoll_ir::Op;
use plimsoll_kernels::Kernel;
use plimsoll_tensor::{DType, TensorType};
use smallvec::smallvec;

use crate::graph::{
    BufferId, Call, Callback, Callee, Graph, Home, Label, Mode, Source, Task, Work,
};

pub(super) type Step = (Work, Vec<(BufferId, Mode)>);

fn sixteen_bytes() -> TensorType {
    TensorType::new(DType::F32, [4])
}

/// Buffer 0 is an argument, 1 a result, and 2 to 4 are in the arena. Each has 16 bytes.
pub(super) fn graph(steps: Vec<Step>) -> Graph {
    let mut graph = Graph { labels: 8, ..Graph::default() };
    for home in [Home::Argument(0), Home::Result(0), Home::Arena, Home::Arena, Home::Arena] {
        graph.add_buffer(sixteen_bytes(), home, Source::default());
    }
    for (work, uses) in steps {
        let uses = uses.iter().map(|&(buffer, mode)| graph.whole(buffer, mode)).collect();
        let sources = smallvec![Source { op: "test", ..Source::default() }];
        graph.tasks.push(Task { work, uses, sources });
    }
    graph
}

pub(super) fn copy(from: BufferId, to: BufferId) -> Step {
    (Work::Copy, vec![(from, Mode::Read), (to, Mode::Write)])
}

/// A label or a jump.
pub(super) fn mark(work: Work) -> Step {
    (work, Vec::new())
}

/// A kernel that cannot work in place, and may have a region between two labels.
pub(super) fn call(uses: &[(BufferId, Mode)], region: Option<[Label; 2]>) -> Step {
    let ty = sixteen_bytes();
    let kernel = Kernel::prepare(
        &Op::Reverse([0][..].into()),
        &[&ty],
        &[&ty],
        &[],
        crate::Isa::detect().unwrap(),
    )
    .unwrap();
    let call = Call {
        callee: Callee::General(kernel),
        inputs: 0,
        outputs: 0,
        regions: [region.map(|[start, _]| Callback { start, first_parameter: 0 })].into(),
        end: region.map(|[_, end]| end),
    };
    (Work::Call(Box::new(call)), uses.to_vec())
}
