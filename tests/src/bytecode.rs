//! Writes StableHLO's bytecode, for programs that are too large to commit or that JAX would not make.

/// The dialects, by their place in the file.
const BUILTIN: usize = 0;
const VHLO: usize = 1;

/// The tables of a file. Each method adds an entry, and returns its index.
#[derive(Debug)]
pub struct Assembler {
    strings: Vec<String>,
    op_names: Vec<(usize, usize)>,
    attributes: Vec<(usize, Vec<u8>)>,
    types: Vec<(usize, Vec<u8>)>,
    properties: Vec<Vec<u8>>,
}

/// An op of VHLO. Each number is an index.
#[derive(Debug, Default)]
pub struct Op<'a> {
    /// Such as `add_v1`.
    pub name: &'a str,
    /// Its location. The first attribute is an unknown one.
    pub location: usize,
    /// Its attributes, in alphabetical order of name.
    pub properties: &'a [usize],
    /// The types of its results.
    pub results: &'a [usize],
    /// The numbers of its operands.
    pub operands: &'a [usize],
    /// What [`region`] gave. They capture nothing.
    pub regions: &'a [Vec<u8>],
}

impl Default for Assembler {
    fn default() -> Self {
        let strings = ["builtin", "vhlo"].map(String::from).into();
        let attributes = vec![(BUILTIN, varints(&[15]))];
        Self { strings, op_names: vec![], attributes, types: vec![], properties: vec![] }
    }
}

impl Assembler {
    /// An attribute of VHLO: its code, and the numbers that follow.
    pub fn attribute(&mut self, numbers: &[usize]) -> usize {
        add(&mut self.attributes, (VHLO, varints(numbers)))
    }

    /// The index that the next attribute will have.
    pub fn next_attribute(&self) -> usize {
        self.attributes.len()
    }

    /// An attribute that is a list of others.
    pub fn array(&mut self, items: &[usize]) -> usize {
        self.attribute(&[&[1, items.len()], items].concat())
    }

    /// An attribute that is a string.
    pub fn string(&mut self, text: &str) -> usize {
        let string = add(&mut self.strings, text.into());
        self.attribute(&[14, string])
    }

    /// An attribute that is a tensor.
    pub fn tensor(&mut self, ty: usize, data: &[u8]) -> usize {
        add(&mut self.attributes, (VHLO, [&varints(&[15, ty, data.len()]), data].concat()))
    }

    /// The location of a line of `file`.
    pub fn line(&mut self, file: &str, line: usize) -> usize {
        let file = self.string(file);
        add(&mut self.attributes, (BUILTIN, varints(&[11, file, line, 1])))
    }

    /// The location of `callee`, as called from `caller`.
    pub fn call_site(&mut self, callee: usize, caller: usize) -> usize {
        add(&mut self.attributes, (BUILTIN, varints(&[10, callee, caller])))
    }

    /// The location that names an argument.
    pub fn name(&mut self, name: &str) -> usize {
        let name = self.string(name);
        add(&mut self.attributes, (BUILTIN, varints(&[14, name, 0])))
    }

    /// A type of VHLO: its code, and the numbers that follow.
    pub fn ty(&mut self, numbers: &[usize]) -> usize {
        add(&mut self.types, (VHLO, varints(numbers)))
    }

    /// The type of a tensor of `f32`.
    pub fn floats(&mut self, shape: &[usize]) -> usize {
        let sizes = Vec::from_iter(shape.iter().map(|size| size << 1));
        let element = self.ty(&[4]);
        self.ty(&[&[20, shape.len()], &sizes[..], &[element]].concat())
    }

    /// The bytes of an op.
    pub fn op(&mut self, op: &Op<'_>) -> Vec<u8> {
        let is_same = |&(_, name): &(usize, usize)| self.strings[name] == op.name;
        let name = self.op_names.iter().position(is_same).unwrap_or_else(|| {
            add(&mut self.op_names, (VHLO, add(&mut self.strings, op.name.into())))
        });
        let properties = add(&mut self.properties, varints(op.properties));
        // Every op here has properties, results, operands and regions, if only none of each.
        let mut bytes =
            [varints(&[name]), vec![0x56], varints(&[op.location, properties])].concat();
        for list in [op.results, op.operands] {
            bytes.extend(varints(&[&[list.len()], list].concat()));
        }
        bytes.extend(varints(&[op.regions.len() << 1 | 1]));
        if !op.regions.is_empty() {
            bytes.extend(section(4, &op.regions.concat()));
        }
        bytes
    }

    /// The bytes of a `return`.
    pub fn returning(&mut self, operands: &[usize]) -> Vec<u8> {
        self.op(&Op { name: "return_v1", operands, ..Op::default() })
    }

    /// The file, whose one function is `@main`.
    pub fn finish(mut self, results: &[usize], body: Vec<u8>) -> Vec<u8> {
        let (none, signature) = (self.array(&[]), [&[8, 0, results.len()], results].concat());
        let signature = self.ty(&signature);
        let (signature, name) = (self.attribute(&[17, signature]), self.string("main"));
        let properties = &[none, signature, none, name, self.string("public")];
        let main = self.op(&Op { name: "func_v1", properties, regions: &[body], ..Op::default() });

        let mut names = varints(&[2, BUILTIN << 1, VHLO << 1, self.op_names.len()]);
        for &(dialect, name) in &self.op_names {
            names.extend(varints(&[dialect, 1, name << 1 | 1]));
        }
        let (mut sizes, mut entries) =
            (varints(&[self.attributes.len(), self.types.len()]), vec![]);
        for (dialect, bytes) in self.attributes.iter().chain(&self.types) {
            sizes.extend(varints(&[*dialect, 1, bytes.len() << 1 | 1]));
            entries.extend(bytes);
        }
        let mut strings = varints(&[self.strings.len()]);
        strings.extend(self.strings.iter().rev().flat_map(|text| varints(&[text.len() + 1])));
        strings.extend(self.strings.iter().flat_map(|text| text.bytes().chain([0])));
        let mut properties = varints(&[self.properties.len()]);
        for bytes in &self.properties {
            properties.extend(varints(&[bytes.len()]).iter().chain(bytes));
        }
        let ops = [varints(&[1 << 1]), main].concat();
        let sections =
            [(1, names), (3, sizes), (2, entries), (4, ops), (0, strings), (8, properties)];
        let sections = sections.map(|(id, bytes)| section(id, &bytes)).concat();
        [b"ML\xEFR\x0DStableHLO_v1.15.0\0", &sections[..]].concat()
    }
}

/// The bytes of a region that defines `values` values. An argument is a type and a location.
pub fn region(values: usize, arguments: &[(usize, usize)], ops: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = varints(&[1, values, ops.len() << 1 | 1, arguments.len()]);
    bytes.extend(arguments.iter().flat_map(|&(ty, location)| varints(&[ty << 1 | 1, location])));
    bytes.push(0);
    [bytes, ops.concat()].concat()
}

/// A chain of `count` sines, each called from the line of the one before it.
pub fn sines(count: usize) -> Vec<u8> {
    let (mut file, mut location) = (Assembler::default(), 0);
    let ty = file.floats(&[2, 1, 2, 1, 2]);
    let mut ops = Vec::from_iter((0..count).map(|value| {
        let line = file.line("/a/path/that/is/too/long/to/be/stored/inline.py", value + 1);
        location = file.call_site(line, location);
        file.op(&Op {
            name: "sine_v1",
            location,
            results: &[ty],
            operands: &[value],
            ..Op::default()
        })
    }));
    ops.push(file.returning(&[count]));
    file.finish(&[ty], region(count + 1, &[(ty, 0)], &ops))
}

/// It returns `count` different constants of `len` floats.
pub fn constants(count: usize, len: usize) -> Vec<u8> {
    let mut file = Assembler::default();
    let ty = file.floats(&[len]);
    let mut ops = Vec::from_iter((0..count).map(|first| {
        let data = Vec::from_iter((first..first + len).flat_map(|x| (x as f32).to_le_bytes()));
        let properties = &[file.tensor(ty, &data)];
        file.op(&Op { name: "constant_v1", properties, results: &[ty], ..Op::default() })
    }));
    ops.push(file.returning(&Vec::from_iter(0..count)));
    file.finish(&vec![ty; count], region(count, &[], &ops))
}

/// It returns its `count` arguments, which have long names.
pub fn ports(count: usize) -> Vec<u8> {
    let mut file = Assembler::default();
    let ty = file.floats(&[16]);
    let name = |index| format!("params['encoder']['layer{index}']['attention']['kernel']");
    let arguments = Vec::from_iter((0..count).map(|index| (ty, file.name(&name(index)))));
    let ops = [file.returning(&Vec::from_iter(0..count))];
    file.finish(&vec![ty; count], region(count, &arguments, &ops))
}

fn add<T>(table: &mut Vec<T>, entry: T) -> usize {
    table.push(entry);
    table.len() - 1
}

fn section(id: u8, bytes: &[u8]) -> Vec<u8> {
    [&[id], &varints(&[bytes.len()])[..], bytes].concat()
}

/// Each number has seven bits to a byte, and its first byte ends in a zero for each one more.
fn varints(numbers: &[usize]) -> Vec<u8> {
    let varint = |&number: &usize| {
        let more = (number | 1).ilog2() as usize / 7;
        (((number as u64) << 1 | 1) << more).to_le_bytes().into_iter().take(more + 1)
    };
    numbers.iter().flat_map(varint).collect()
}
