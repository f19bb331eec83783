//! Functions, in pretty and generic form.

use plimsoll_tensor::Result;

use super::Parser;
use super::ops::{Argument, Body};
use crate::Convention;
use crate::excerpt::Excerpt;
use crate::mlir::{Interface, PORT_BYTES, PortHints, check_results};
use crate::{Parameter, Parameters};

impl Parser<'_, '_> {
    /// What follows `func.func`.
    pub(super) fn function(&mut self) -> Result<()> {
        let excerpt = self.scanner.excerpt();
        let is_private = self.scanner.eat("private") || self.scanner.eat("nested");
        self.scanner.eat("public");
        let name = self.symbol()?;
        self.scanner.expect("(")?;
        if !self.scanner.sees("%") && !self.scanner.sees(")") {
            return Err(self.scanner.invalid(format_args!("@{name} is declared without a body")));
        }
        let arguments = self.list(")", Self::argument)?;
        let (mut declared, mut results) = (Vec::new(), Vec::new());
        let mut convention = Convention::default();
        let mut result = |parser: &mut Self, has_attributes: bool| {
            let (ty, mut attributes) = (parser.ty()?, Parameters::default());
            if has_attributes {
                parser.optional_dictionary(&mut attributes)?;
            }
            convention.add_result(ty.tensor_count());
            ty.for_each_tensor(&mut |ty| {
                declared.push(ty.clone());
                results.push(PortHints::of_result(&attributes));
            });
            Ok(())
        };
        if self.scanner.eat("->") {
            match self.scanner.eat("(") {
                true => self.separated(")", |parser| result(parser, true))?,
                false => result(self, false)?,
            }
        }
        if self.scanner.eat("attributes") {
            self.dictionary(&mut Parameters::default())?;
        }
        let body = self.region(arguments)?;
        if let Err(error) = check_results(&name, &declared, &body.results) {
            self.problems.note(error, &excerpt, None)?;
        }
        self.define_function(&name, is_private, body, results, convention, &excerpt)
    }

    /// What follows `"func.func"`.
    pub(super) fn generic_function(&mut self) -> Result<()> {
        let excerpt = self.scanner.excerpt();
        let (attributes, mut body) =
            self.generic_declaration(|parser| parser.region(Vec::new()))?;
        let dictionaries =
            |name| attributes.or_default::<Vec<&Parameters>>(name).unwrap_or_default();
        for (argument, attributes) in body.arguments.iter_mut().zip(dictionaries("arg_attrs")) {
            argument.attributes = attributes.clone();
        }
        let mut results: Vec<_> =
            dictionaries("res_attrs").into_iter().map(PortHints::of_result).collect();
        if results.len() != body.results.len() {
            results = vec![PortHints::default(); body.results.len()];
        }
        let name = attributes.required("sym_name").map_err(|error| self.scanner.locate(error))?;
        let is_private = attributes.get("sym_visibility") == Some(&Parameter::text("private"));
        self.define_function(name, is_private, body, results, Convention::default(), &excerpt)
    }

    fn define_function(
        &mut self,
        name: &str,
        is_private: bool,
        body: Body,
        results: Vec<PortHints>,
        mut convention: Convention,
        excerpt: &Excerpt,
    ) -> Result<()> {
        if let Some(slot) = self.functions.slot(name, is_private) {
            let count =
                body.arguments.iter().map(|argument| argument.ty.tensor_count()).sum::<usize>();
            let names = body.arguments.iter().flat_map(|argument| argument.attributes.iter());
            let names = names
                .map(|(_, value)| if let Parameter::Text(text) = value { text.len() } else { 0 });
            let names = names.chain(results.iter().map(PortHints::name_len)).sum::<usize>();
            for argument in &body.arguments {
                convention.add_argument(argument.ty.tensor_count(), &argument.attributes);
            }
            self.scanner
                .keep((count + results.len()) * PORT_BYTES + 3 * names + convention.most_bytes())?;
            let labels = |Argument { ty, attributes, location, .. }: &Argument| {
                vec![PortHints::of_argument(attributes, *location); ty.tensor_count()]
            };
            let arguments = body.arguments.iter().flat_map(labels).collect();
            *slot = Some(Interface { body: body.index, arguments, results, convention });
        }
        let visited = self.visitor.function(name, body.index);
        visited.or_else(|error| self.problems.note(error, excerpt, None))
    }
}
