-- The window that shows the latest explanation or future.

local M = {}

local namespace = vim.api.nvim_create_namespace("opaque_lsp.window")

local WINDOW_OPTIONS = {
  breakindent = true,
  breakindentopt = "shift:2",
  fillchars = "fold: ",
  foldcolumn = "0",
  foldenable = true,
  foldmethod = "manual",
  foldtext = "",
  linebreak = true,
  list = false,
  number = false,
  relativenumber = false,
  signcolumn = "no",
  spell = false,
  wrap = true,
}

---@type integer?
local latest_buffer

---@param buffer integer
---@param lines opaque_lsp.Line[]
local function fill(buffer, lines)
  for index, line in ipairs(lines) do
    local row, column = index - 1, 0
    local text = table.concat(vim.tbl_map(function(chunk)
      return chunk[1]
    end, line.chunks))
    vim.api.nvim_buf_set_lines(buffer, row, -1, false, { text })
    for _, chunk in ipairs(line.chunks) do
      vim.api.nvim_buf_set_extmark(
        buffer,
        namespace,
        row,
        column,
        { end_col = column + #chunk[1], hl_group = chunk[2] }
      )
      column = column + #chunk[1]
    end
    if line.is_decisive then
      vim.api.nvim_buf_set_extmark(buffer, namespace, row, 0, { line_hl_group = "OpaqueLspDecisive" })
    end
  end
end

--- Works on the current window.
---@param folds opaque_lsp.Fold[]
local function make_folds(folds)
  for _, fold in ipairs(folds) do
    vim.cmd.fold({ range = { fold.first, fold.last } })
    if not fold.is_closed then
      vim.cmd.foldopen({ range = { fold.first } })
    end
  end
end

---@param name "explanation"|"future"
---@param page opaque_lsp.Outline
---@param encoding "utf-8"|"utf-16"|"utf-32"
function M.show(name, page, encoding)
  if latest_buffer and vim.api.nvim_buf_is_valid(latest_buffer) then
    vim.api.nvim_buf_delete(latest_buffer, { force = true })
  end
  local source_window = vim.api.nvim_get_current_win()
  local buffer = vim.api.nvim_create_buf(false, true)
  latest_buffer = buffer
  vim.api.nvim_buf_set_name(buffer, "opaque-lsp://" .. name)
  fill(buffer, page.lines)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = "wipe"

  local window = vim.api.nvim_open_win(buffer, true, { split = vim.o.columns >= 160 and "right" or "below", win = -1 })
  for option, value in pairs(WINDOW_OPTIONS) do
    vim.wo[window][0][option] = value
  end
  make_folds(page.folds)

  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer, nowait = true, desc = "Close the " .. name })
  vim.keymap.set("n", "<CR>", function()
    local location = page.lines[vim.fn.line(".")].location
    if location then
      if not pcall(vim.api.nvim_set_current_win, source_window) then
        vim.cmd.new()
        source_window = vim.api.nvim_get_current_win()
      end
      vim.lsp.util.show_document(location, encoding)
    elseif vim.fn.foldlevel(".") > 0 then
      vim.cmd("normal! za")
    end
  end, { buffer = buffer, desc = "Go to the source of this line" })
  -- Last, so that a user's FileType settings win.
  vim.bo[buffer].filetype = "opaque-lsp-" .. name
end

--- The client and the place of a code action's command.
---@param command lsp.Command
---@param context lsp.HandlerContext
---@return vim.lsp.Client, lsp.TextDocumentPositionParams
function M.subject_of(command, context)
  local arguments = command.arguments --[[@as [string, lsp.Position] ]]
  local place = { textDocument = { uri = arguments[1] }, position = arguments[2] }
  return assert(vim.lsp.get_client_by_id(context.client_id)), place
end

return M
