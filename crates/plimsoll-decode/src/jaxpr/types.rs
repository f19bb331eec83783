//! Types such as `f32[2,3]` and `key<fry>[]`.

use plimsoll_tensor::{DType, Dims, Error, Result, TensorType};
use smol_str::SmolStr;

use super::reader::Reader;
use crate::KeyKind;
use crate::format::with_remedy;
use crate::scanner::{Position, is_word};

impl Reader<'_, '_> {
    /// A type. That of a key has one more axis, for its words.
    pub(super) fn ty(&mut self) -> Result<(TensorType, Option<KeyKind>)> {
        self.scanner.eat("~");
        let start = self.scanner.position();
        let name = self.scanner.copy_while(|byte| is_word(byte) && byte != b'.')?;
        // A key's generator, or any other array's memory space.
        let mut detail = SmolStr::default();
        if self.scanner.peek_raw() == b'<' && self.scanner.eat("<") {
            detail = self.scanner.word("a name")?;
            self.scanner.expect(">")?;
        }
        let key = match (&*name, &*detail) {
            ("key", "fry") => Some(KeyKind::Threefry),
            ("key", "rbg") => Some(KeyKind::Rbg),
            ("key", "urbg") => Some(KeyKind::UnsafeRbg),
            _ => None,
        };
        let dtype = match DType::ALL.iter().find(|dtype| dtype.name() == name) {
            Some(&dtype) => dtype,
            None if key.is_some() => DType::U32,
            // JAX's exports give an integer's gradient this type too.
            None if name == "float0" => DType::Bool,
            None => self.other_type(&name, &detail, start)?,
        };
        self.clues.is_x64 |= dtype.real_part().bits() == 64;
        let mut shape = self.shape()?;
        shape.extend(key.map(|key| if key == KeyKind::Threefry { 2 } else { 4 }));
        // The axes of a mesh over which the value varies.
        if self.scanner.peek_raw() == b'{' {
            self.scanner.take_while(|byte| !matches!(byte, b'}' | b'\n'));
            self.scanner.expect("}")?;
        }
        let ty = TensorType::new(dtype, shape);
        ty.check(self.limits).map_err(|error| self.scanner.locate(error))?;
        Ok((ty, key))
    }

    fn shape(&mut self) -> Result<Dims> {
        self.scanner.expect("[")?;
        let mut shape = Dims::new();
        while !self.scanner.eat("]") {
            let start = self.scanner.position();
            let size = self.scanner.take_while(|byte| is_word(byte) || b"*+- ".contains(&byte));
            let is_symbolic = size.contains(char::is_alphabetic);
            self.scanner.seek(start);
            if is_symbolic {
                let what = "a jaxpr with symbolic dimensions is not supported";
                let error = Error::unsupported(with_remedy(what));
                return Err(self.scanner.locate(error));
            }
            if shape.len() >= shape.inline_size() {
                self.charge(5 * size_of::<usize>())?;
            }
            shape.push(self.scanner.count()?);
            // The axes of a mesh over which it is sharded.
            if self.scanner.eat("@(") {
                self.scanner.take_while(|byte| !matches!(byte, b')' | b'\n'));
                self.scanner.expect(")")?;
            } else if self.scanner.eat("@") {
                self.scanner.take_while(|byte| !matches!(byte, b',' | b']' | b'\n'));
            }
            if !self.scanner.eat(",") && !self.scanner.sees("]") {
                return Err(self.scanner.expected("`,` or `]`"));
            }
        }
        Ok(shape)
    }

    /// Notes an array's type, and returns a stand-in so that the rest can be listed too.
    fn other_type(&mut self, name: &str, detail: &str, start: Position) -> Result<DType> {
        let end = self.scanner.position();
        self.scanner.seek(start);
        let is_sized = |prefix| {
            name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric))
        };
        let (stand_in, what) = match name {
            "key" => (DType::U32, format!("the generator of key<{detail}>")),
            _ if is_sized("f") => (DType::F32, format!("the element type {name}")),
            _ if is_sized("i") || is_sized("u") => (DType::I32, format!("the element type {name}")),
            "Ref" | "MemRef" | "Tok" | "Box" => {
                let what = format!("a jaxpr with a {name} is not supported");
                let error = Error::unsupported(with_remedy(what));
                return Err(self.scanner.locate(error));
            }
            _ => return Err(self.scanner.expected("a type such as f32[2,3]")),
        };
        let error = Error::unsupported(format!("{what} is not supported"));
        self.problems.note(error, &self.scanner.excerpt(), None)?;
        self.scanner.seek(end);
        Ok(stand_in)
    }
}
