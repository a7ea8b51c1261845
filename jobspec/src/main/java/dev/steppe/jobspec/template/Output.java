package dev.steppe.jobspec.template;

/** Text that is being built, which is charged for and cannot grow without end. */
final class Output {
  private final StringBuilder text = new StringBuilder();
  private final RenderBudget budget;

  Output(RenderBudget budget) {
    this.budget = budget;
  }

  Output add(String more) {
    checkRoom((long) text.length() + more.length());
    budget.spendOnText(more.length());
    text.append(more);
    return this;
  }

  static void checkRoom(long length) {
    if (length > TextTemplate.MAX_BYTES) {
      throw new RenderException("the text grows beyond " + (TextTemplate.MAX_BYTES >> 20) + " MiB");
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
