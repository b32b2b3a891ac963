-- Lines of highlighted text with folds, and an explanation as such lines.

local protocol = require("opaque_lsp.protocol")

local M = {}

---@alias opaque_lsp.Chunk [string, string?] Text, and its highlight group.

---@class opaque_lsp.Line
---@field chunks opaque_lsp.Chunk[]
---@field location? lsp.Location
---@field is_decisive? boolean

---@class opaque_lsp.Fold
---@field first integer
---@field last integer
---@field is_closed boolean

---@class opaque_lsp.Outline
---@field lines opaque_lsp.Line[]
---@field folds opaque_lsp.Fold[] Each comes after those inside it.
local Outline = {}
Outline.__index = Outline

---@type table<string, opaque_lsp.Chunk>
local MARKS = {
  holds = { "✓ ", "DiagnosticOk" },
  ambiguous = { "? ", "DiagnosticWarn" },
  fails = { "✗ ", "DiagnosticError" },
  note = { "· ", "Comment" },
}

---@param text string Plain, with code between backticks.
---@param group? string
---@return opaque_lsp.Chunk[]
function M.prose(text, group)
  local chunks = {}
  for index, piece in ipairs(vim.split(text, "`")) do
    table.insert(chunks, { piece, index % 2 == 0 and "OpaqueLspCode" or group })
  end
  return chunks
end

---@return opaque_lsp.Outline
function M.new()
  return setmetatable({ lines = {}, folds = {} }, Outline)
end

---@param chunks opaque_lsp.Chunk[]
---@param location? lsp.Location
---@param is_decisive? boolean
function Outline:add(chunks, location, is_decisive)
  if location then
    local file = vim.fs.basename(vim.uri_to_fname(location.uri))
    table.insert(chunks, { ("  %s:%d"):format(file, location.range.start.line + 1), "Comment" })
  end
  if is_decisive then
    table.insert(chunks, { " ◀", "Title" })
  end
  table.insert(self.lines, { chunks = chunks, location = location, is_decisive = is_decisive })
end

--- Folds the lines from `first` to the latest.
---@param first integer
---@param is_closed boolean
function Outline:fold(first, is_closed)
  if #self.lines > first then
    table.insert(self.folds, { first = first, last = #self.lines, is_closed = is_closed })
  end
end

---@param step opaque_lsp.Step
---@param indent string
function Outline:step(step, indent)
  local is_error = step.decisive and step.outcome ~= "holds"
  local chunks = { { indent }, MARKS[step.kind == "note" and not is_error and "note" or step.outcome] }
  if step.kind == "candidate" then
    table.insert(chunks, { "candidate: ", "Comment" })
  end
  self:add(vim.list_extend(chunks, M.prose(step.text)), protocol.optional(step.location), step.decisive)
  local first = #self.lines
  self:steps(step.children, indent .. "  ", step.noise)
  self:fold(first, step.noise)
end

--- Each run of routine steps becomes one closed fold, unless they are in one already.
---@param steps opaque_lsp.Step[]
---@param indent string
---@param is_in_routine? boolean
function Outline:steps(steps, indent, is_in_routine)
  local index = 1
  while steps[index] do
    local count = 0
    while not is_in_routine and steps[index + count] and steps[index + count].noise do
      count = count + 1
    end
    if count == 0 then
      self:step(steps[index], indent)
    else
      self:add({ { ("%s… %d routine %s"):format(indent, count, count == 1 and "step" or "steps"), "Comment" } })
      local first = #self.lines
      self:steps(vim.list_slice(steps, index, index + count - 1), indent .. "  ", true)
      self:fold(first, true)
    end
    index = index + math.max(count, 1)
  end
end

---@param explanation opaque_lsp.Explanation
---@return opaque_lsp.Outline
function M.of(explanation)
  local outline = M.new()
  outline:add(M.prose(explanation.summary, "Title"), explanation.location)
  for _, proof in ipairs(explanation.proofs) do
    outline:add({})
    local heading = { MARKS[proof.outcome], { proof.solver == "old" and "Old solver: " or "Next solver: ", "Title" } }
    outline:add(vim.list_extend(heading, M.prose(proof.verdict)))
    local first = #outline.lines
    outline:steps(proof.steps, "  ")
    outline:fold(first, false)
  end
  outline:add({})
  outline:add({ { "✓ holds  ? ambiguous  ✗ fails  ◀ decides    <CR> source  za fold  q close", "Comment" } })
  return outline
end

return M
