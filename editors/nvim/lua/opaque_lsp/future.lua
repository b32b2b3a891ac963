-- Asks what a future holds at each await, and shows that as a tree.

local outline = require("opaque_lsp.outline")
local protocol = require("opaque_lsp.protocol")
local server = require("opaque_lsp.server")
local window = require("opaque_lsp.window")

local M = {}

---@param page opaque_lsp.Outline
---@param entry opaque_lsp.Entry
---@param indent string
---@param more string
---@return integer line
local function add(page, entry, indent, more)
  local chunks = { { ("%8s"):format(protocol.optional(entry.bytes) or "?"), "Number" }, { "  " .. indent } }
  page:add(vim.list_extend(chunks, outline.prose(entry.text .. more)), protocol.optional(entry.location))
  return #page.lines
end

--- A dependency's future starts folded, and one that was shown already gets one line.
---@param page opaque_lsp.Outline
---@param tree opaque_lsp.FutureTree
---@param index integer
---@param indent string
---@param shown table<integer, boolean>
local function add_future(page, tree, index, indent, shown)
  local future = tree.nodes[index + 1]
  local unknown = protocol.optional(future.unknown)
  local more = (", depth %d%s"):format(future.depth, unknown and ", " .. unknown or "")
  local first = add(page, future, indent, shown[index] and ", shown above" or more)
  local states = shown[index] and {} or future.states
  shown[index] = true
  for _, state in ipairs(states) do
    local first_of_state = add(page, state, indent .. "  ", "")
    for _, part in ipairs(state.parts) do
      local type_name = protocol.optional(part.type)
      local remarks = #part.remarks > 0 and ", " .. table.concat(part.remarks, "; ") or ""
      add(page, part, indent .. "    ", (type_name and ": `" .. type_name .. "`" or "") .. remarks)
      for _, inner in ipairs(part.nodes) do
        add_future(page, tree, inner, indent .. "      ", shown)
      end
    end
    page:fold(first_of_state, false)
  end
  page:fold(first, not future["local"] and indent ~= "")
end

---@param client vim.lsp.Client
---@param place lsp.TextDocumentPositionParams
function M.open(client, place)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request(protocol.FUTURE_REQUEST, place, function(failure, tree)
    if failure then
      server.notify(failure.message, vim.log.levels.ERROR)
    elseif protocol.optional(tree) then
      local page = outline.new()
      page:add({ { "   bytes    <CR> source  za fold  q close", "Comment" } })
      add_future(page, tree, tree.roots[1], "", {})
      window.show("future", page, client.offset_encoding)
    else
      server.notify("no future here: put the cursor in an `async fn` or an async block")
    end
  end)
end

---@param command lsp.Command
---@param context lsp.HandlerContext
function M.open_for_action(command, context)
  M.open(window.subject_of(command, context))
end

return M
