package text

// OpeningWords are common first words of a sentence that begin with the key of a field whose Enter
// acts at once. Typed outside any field, "agreed" must not add the option "greed".
const OpeningWords = `a about above absolutely accept acceptable accepted ack actually add added adding after again agree agreed ah aha
	all allow almost already alright also always am amazing an and another any anything anyway apply approve approved are as ask
	assume at avoid awesome same save see seems send set she ship should show since skip so some something sorry sounds start still
	stop sure switch`
