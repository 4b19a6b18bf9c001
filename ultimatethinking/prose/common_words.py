"""Words that say little or nothing about what a text is about."""

from ultimatethinking.prose.surroundings import word_set

# English grammar. These give no term at all.
EMPTY_WORDS = word_set(
    """
    a about also am an and any are aren't as at be because been being both but by can can't cannot
    could couldn't did didn't do does doesn't doing don't each for from had has hasn't have haven't
    having he her here him his how however i i'd i'll i'm i've if in into is isn't it it's its
    itself just let let's may maybe me might must my no nor not of on or our perhaps please shall
    she should shouldn't so some such than that that's the their them then there there's therefore
    these they this those thus to too us very was wasn't we we'll we're we've were weren't what when
    where whether which while who why will with won't would wouldn't you your
    """
)

# These can be searched for, but two texts are not alike for sharing them. A small project has too
# few thoughts to show by counting that they are common.
ROUTINE_WORDS = word_set(
    # Plain English.
    """
    able actually after again against all already always another anything around back based before
    between come currently different down due during either else even ever every everything few
    first get give go good got instead keep know last later like likely made make many mean more
    most much need never new next nothing now off ok okay once one only other out over own per
    probably rather really right same say second see seem several similar since something specific
    still sure take thing think three through today try two under until up use used via want way
    well within without yes yesterday yet
    """
    # What an agent says about any task.
    """
    add analyze analysis answer appear apply approach ask begin bug call case cause change check
    code codebase conclude conclusion confirm correct create debug describe description detail
    directory done ensure error examine example exist expect explore fail failure figure file find
    finish fix follow found function handle happen help hypothesis identify implement implementation
    inspect investigate involve issue line list locate look mention method modify open pass plan
    possible pr problem project provide py question read reason related relevant repo report
    repository reproduce reproduction result review root run script search show solution solve
    source src start step structure suggest task test understand update user verify work write wrong
    """
    """
    confident content final previous ready relate submit
    """
    # What any piece of code says.
    """
    arg class const def elif false func int kwargs none null print python return self str true var
    """
    # The commonest words of German, French, Spanish, Portuguese, Italian and Russian.
    """
    der die das den dem des ein eine einen und ist nicht mit von zu im auf fur ich wir es sich wird
    le la les un une du de et est pas que qui dans pour sur avec ce il je ne au
    el los las una del en por para con se al lo os um uma da em nao com di che non
    не на что это по из за для как но мы то
    """
)
